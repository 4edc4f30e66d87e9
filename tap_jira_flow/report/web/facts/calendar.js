// Days are numbered from 1970. SQL says when each begins in the report's zone, so the reader's own zone plays no part.

export const DAY_MS = 86_400_000;

export class Calendar {
  constructor(days) {
    this.firstDay = days.day[0];
    this.midnights = days.began_at;
  }

  startOf(day) {
    return this.midnights[day - this.firstDay] ?? day * DAY_MS;
  }

  /** No zone is more than a day from UTC. */
  dayOf(instant) {
    const dayInUtc = Math.floor(instant / DAY_MS);
    if (instant >= this.startOf(dayInUtc + 1)) return dayInUtc + 1;
    return instant < this.startOf(dayInUtc) ? dayInUtc - 1 : dayInUtc;
  }
}

/** A day as a date at midnight in UTC, which is how the charts and the formats take it. */
export const dateOf = (day) => new Date(day * DAY_MS);

export const isoDay = (day) => dateOf(day).toISOString().slice(0, 10);

/** NaN unless the text is a real date, such as 2026-03-02. */
export function parseDay(text) {
  const day = Date.parse(`${text}T00:00:00Z`) / DAY_MS;
  return Number.isInteger(day) && isoDay(day) === text ? day : Number.NaN;
}

export const mondayOf = (day) => day - ((dateOf(day).getUTCDay() + 6) % 7);

export const firstOfMonth = (day) => day - dateOf(day).getUTCDate() + 1;

export function firstOfQuarter(day) {
  const date = dateOf(day);
  return Date.UTC(date.getUTCFullYear(), date.getUTCMonth() - (date.getUTCMonth() % 3)) / DAY_MS;
}

export const daysFrom = (first, last) => Array.from({ length: Math.max(last - first + 1, 0) }, (_, at) => first + at);
