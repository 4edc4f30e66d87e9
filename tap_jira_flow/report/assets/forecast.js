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

  /** The days each trial took, sorted; Infinity for one that did not finish. */
  daysToFinish(history, issues) {
    return this.trials(history, (draw) => {
      for (let week = 0, left = issues; week < this.LONGEST_WEEKS; week++) {
        const resolved = draw();
        if (resolved >= left) return week * 7 + Math.ceil((7 * left) / resolved);
        left -= resolved;
      }
      return Infinity;
    });
  },

  /** The issues each trial finished, sorted. */
  issuesWithin(history, days) {
    return this.trials(history, (draw) => {
      let issues = 0;
      for (let left = days; left > 0; left -= 7) issues += draw() * Math.min(left / 7, 1);
      return Math.floor(issues);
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
      result.held += actual >= this.atLeast(this.issuesWithin(history, 7 * horizon), 85);
    }
    return result;
  },

  trials(history, run) {
    let state = 20240229; // A fixed seed for the Park-Miller generator, so that a page always says the same.
    const draw = () => history[Math.floor(((state = (state * 48271) % 2147483647) / 2147483647) * history.length)];
    return Float64Array.from({ length: this.TRIALS }, () => run(draw)).sort();
  },
};
