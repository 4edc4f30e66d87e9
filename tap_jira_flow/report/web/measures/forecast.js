// Looks forecasts up. SQL made one for each project, team and issue type, and for all of any of them.

import { matching } from "#facts/dimensions";
import { allRows, firstAtLeast, rowAt, rowsWhere, textAt } from "#facts/tables";
import { PERCENTILES } from "#measures/statistics";

const FORECAST_DIMENSIONS = ["project", "team", "type"];

/** The smallest forecast slice that holds all of the chosen projects, teams and types, or null. */
export function forecastFor({ site, filters }) {
  const { issues, tables } = site;
  const followed = filters.filter(({ dimension }) => FORECAST_DIMENSIONS.includes(dimension.name));
  const matches = matching(issues.length, followed);
  const chosen = rowsWhere(issues, (issue) => matches[issue] && issues.counts[issue]);
  if (chosen.length === 0) return null;
  const shared = Object.fromEntries(FORECAST_DIMENSIONS.map((name) => [name, sharedValue(issues[name], chosen)]));
  const isChosen = (name) => followed.some(({ dimension }) => dimension.name === name);
  const misnamed = (basis) => FORECAST_DIMENSIONS.filter((name) => (basis[name] !== null) !== isChosen(name)).length;
  const [basis] = allRows(tables.forecast_slices)
    .filter((each) => FORECAST_DIMENSIONS.every((name) => each[name] === null || each[name] === shared[name]))
    .sort((one, other) => one.issues - other.issues || misnamed(one) - misnamed(other));
  if (!basis) return null;
  return {
    ...basis,
    name: FORECAST_DIMENSIONS.flatMap((name) => basis[name] ?? []).join(" · ") || "all issues",
    isWider: basis.issues > chosen.length,
    ignored: filters.filter((filter) => !followed.includes(filter)).map(({ dimension }) => dimension.title),
    curves: curvesOf(tables.forecast_days, basis.slice),
    backTests: allRows(tables.forecast_tests).filter((test) => test.slice === basis.slice),
  };
}

function sharedValue(column, issues) {
  const isShared = issues.every((issue) => column.codes[issue] === column.codes[issues[0]]);
  return isShared ? textAt(column, issues[0]) : undefined;
}

/** For each confidence, the days ahead and the issues finished by the end of each. */
function curvesOf(runs, slice) {
  const curves = PERCENTILES.map((confidence) => ({ confidence, days: [], atLeast: [] }));
  for (let row = firstAtLeast(runs.slice, slice); runs.slice[row] === slice; row++) {
    const curve = curves[PERCENTILES.indexOf(runs.confidence[row])];
    for (let offset = 0; offset < runs.day_count[row]; offset++) {
      curve.days.push(runs.day[row] + offset);
      curve.atLeast.push(runs.at_least[row]);
    }
  }
  return curves.filter((curve) => curve.days.length > 0);
}

/** NaN if that many will not be finished within the forecast's year. */
export const whenFor = (curve, count) => curve.days[firstAtLeast(curve.atLeast, count)] ?? Number.NaN;

export const howManyBy = (curve, day) => curve.atLeast[day - curve.days[0]] ?? Number.NaN;

/** For each epic and version, its row at each confidence. */
export function scopeForecasts({ tables }) {
  const forecasts = new Map();
  for (let row = 0; row < tables.scope_forecasts.length; row++) {
    const forecast = rowAt(tables.scope_forecasts, row);
    forecasts.set(forecast.scope, { ...forecasts.get(forecast.scope), [forecast.confidence]: forecast });
  }
  return forecasts;
}
