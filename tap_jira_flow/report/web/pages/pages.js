// The report's pages, in order. One with no data for the slice is left out.

import { CLOCKS } from "#facts/clocks";
import { hasBlocked } from "#measures/blocked";
import { hasScopes } from "#measures/scopes";
import { boardsOf } from "#measures/sprints";
import { hasTargets } from "#measures/targets";
import { About } from "#pages/about";
import { Blocked } from "#pages/blocked";
import { Compare } from "#pages/compare";
import { CycleTime, chosenClock } from "#pages/cycle-time";
import { Flow } from "#pages/flow";
import { Forecast } from "#pages/forecast";
import { InProgress } from "#pages/in-progress";
import { Issues } from "#pages/issues";
import { Overview } from "#pages/overview";
import { Epics, Versions } from "#pages/scopes";
import { Sprints } from "#pages/sprints";
import { ServiceLevels } from "#pages/targets";

const always = () => true;
const hasIssues = (slice) => slice.all.length > 0;
const hasFinished = (slice) => slice.finished.length > 0;
const hasStarted = (slice) => slice.inProgress.length + slice.parked.length + slice.timed.length > 0;
const isOfScopes = (slice) => slice.filters.some(({ dimension }) => ["epic", "version"].includes(dimension.name));
const hasForecast = (slice) => hasFinished(slice) || (hasIssues(slice) && isOfScopes(slice));

export const PAGES = {
  overview: { title: "Overview", Page: Overview, hasData: always },
  cycle: { titleFor: (slice) => CLOCKS[chosenClock(slice)], Page: CycleTime, hasData: hasFinished },
  progress: { title: "In progress", Page: InProgress, hasData: hasStarted },
  targets: { title: "Service levels", Page: ServiceLevels, hasData: hasTargets },
  flow: { title: "Flow", Page: Flow, hasData: hasIssues },
  blocked: { title: "Blocked", Page: Blocked, hasData: hasBlocked },
  compare: { title: "Compare", Page: Compare, hasData: hasFinished },
  sprints: { title: "Sprints", Page: Sprints, hasData: (slice) => boardsOf(slice).length > 0 },
  epics: { title: "Epics", Page: Epics, hasData: (slice) => hasScopes(slice, "epic") },
  versions: { title: "Versions", Page: Versions, hasData: (slice) => hasScopes(slice, "version") },
  forecast: { title: "Forecast", Page: Forecast, hasData: hasForecast },
  issues: { title: "Issues", Page: Issues, hasData: hasIssues, printsOnlyIfOpen: true },
  about: { title: "About the data", Page: About, hasData: always },
};

export const titleOf = (name, slice) => PAGES[name].title ?? PAGES[name].titleFor(slice);
