// Targets and their times in words.

import { calendarTime, counted, duration, rate, whole } from "#text/format";

const CLOCK_WORDS = { lead: "Created to finished", cycle: "Started to finished", start: "Created to started" };

/** Such as "Created to started within 4 hours, paused in Waiting for customer". */
export function promiseOf({ clock, within_days: days, within_minutes: minutes, paused_in: pausedIn }) {
  const rest = minutes % 30 === 0 && minutes >= 60 ? counted(minutes / 60, "hour") : counted(minutes, "minute");
  const time = [days > 0 && counted(days, "day"), minutes > 0 && rest].filter(Boolean).join(" and ");
  return `${CLOCK_WORDS[clock]} within ${time}${pausedIn ? `, paused in ${pausedIn}` : ""}`;
}

/** Rounded down, as in the reasons of `flow_attention`: 100% is not used until it is. */
export const usedPercent = (share) => `${whole(Math.floor(share * 100 + 1e-9))}%`;

/** Business hours, in the unit in which the target was set. `dayHours` is the length of the issue's own day. */
export function targetTime(hours, target, dayHours) {
  if (target.within_days > 0 && hours >= dayHours) return duration(hours / dayHours);
  return hours >= 1 ? `${rate(hours)}\u00a0hours` : calendarTime(hours / 24);
}
