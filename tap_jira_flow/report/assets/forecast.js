"use strict";
// Monte Carlo forecasts. Each simulated week is one of the recent whole weeks, empty ones included, drawn at random.
// Drawing weeks rather than days keeps weekends and bursts as they really were.

const Forecast = {
  TRIALS: 5000,
  HISTORY_WEEKS: 12,
  FEWEST_WEEKS: 8,
  FEWEST_ISSUES: 10,
  LONGEST_WEEKS: 520,
  BACK_TEST_HORIZON_WEEKS: 4,
  BACK_TESTS: 52,

  /** The weeks to draw from, or null if there is too little history. */
  history(weekly) {
    const recent = weekly.slice(-this.HISTORY_WEEKS);
    const issues = recent.reduce((sum, count) => sum + count, 0);
    return recent.length >= this.FEWEST_WEEKS && issues >= this.FEWEST_ISSUES ? recent : null;
  },

  /** The working days among the `count` days after `today`. A week's issues are spread evenly over them. */
  workingDays(today, count) {
    return range(today + 1, today + 1 + count).filter((day) => DATA.workingDays.includes(((day + 3) % 7) + 1));
  },

  /** The day on which each trial finished, sorted; Infinity for one that did not. */
  finishDays(history, issues, today) {
    const week = this.workingDays(today, 7);
    return this.trials(history, (draw) => {
      for (let weeks = 0, left = issues; weeks < this.LONGEST_WEEKS; weeks++) {
        const resolved = draw();
        if (resolved >= left) return 7 * weeks + week[Math.ceil((week.length * left) / resolved) - 1];
        left -= resolved;
      }
      return Infinity;
    });
  },

  /** The issues that each trial finished in so many weeks, which need not be whole; sorted. */
  issuesWithin(history, weeks) {
    return this.trials(history, (draw) => {
      let issues = 0;
      for (let left = weeks; left > 0; left -= 1) issues += draw() * Math.min(left, 1);
      return Math.floor(issues + 1e-9);
    });
  },

  /** The value that this percentage of trials stays within. */
  atMost: (sorted, confidence) => sorted[Math.ceil((confidence * sorted.length) / 100) - 1],

  /** The value that this percentage of trials reaches: more confidence means fewer issues. */
  atLeast: (sorted, confidence) => sorted[sorted.length - Math.ceil((confidence * sorted.length) / 100)],

  /** Makes the 85% forecast at each past Monday from the weeks before it, and compares it with what happened. */
  backTest(weekly) {
    const horizon = this.BACK_TEST_HORIZON_WEEKS;
    const result = { made: 0, held: 0 };
    for (const at of range(0, weekly.length - horizon + 1).slice(-this.BACK_TESTS)) {
      const history = this.history(weekly.slice(0, at));
      if (!history) continue;
      const actual = weekly.slice(at, at + horizon).reduce((sum, count) => sum + count, 0);
      result.made += 1;
      result.held += actual >= this.atLeast(this.issuesWithin(history, horizon), 85);
    }
    return result;
  },

  trials(history, run) {
    let state = 20240229; // A fixed seed for the Park-Miller generator, so that a page always says the same.
    const draw = () => history[Math.floor(((state = (state * 48271) % 2147483647) / 2147483647) * history.length)];
    return Float64Array.from({ length: this.TRIALS }, () => run(draw)).sort();
  },
};
