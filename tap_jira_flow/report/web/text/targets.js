// Targets and their times in words.

import { amount, counted, tenths, whole } from "#text/format";

const CLOCK_WORDS = { lead: "Created to finished", cycle: "Started to finished", start: "Created to started" };

/** Such as "Created to started within 4 hours, paused in Waiting for customer". */
export function promiseOf({ clock, within_days: days, within_minutes: minutes, paused_in: pausedIn }) {
  const rest = minutes % 30 === 0 && minutes >= 60 ? counted(minutes / 60, "hour") : counted(minutes, "minute");
  const time = [days > 0 && counted(days, "day"), minutes > 0 && rest].filter(Boolean).join(" and ");
  return `${CLOCK_WORDS[clock]} within ${time}${pausedIn ? `, paused in ${pausedIn}` : ""}`;
}

/** Business hours, in the unit in which the target was set. `dayHours` is the length of the issue's own day. */
export function targetTime(hours, target, dayHours) {
  if (target.within_days > 0 && hours >= dayHours) return `${tenths(hours / dayHours)}\u00a0days`;
  if (hours >= 100) return `${whole(hours)}\u00a0hours`;
  if (hours >= 1) return `${tenths(hours)}\u00a0hours`;
  const minutes = amount(Math.round(hours * 60));
  return minutes === "0" ? "<1\u00a0minute" : `${minutes}\u00a0${minutes === "1" ? "minute" : "minutes"}`;
}
