flow_trends:
  <<: &slice
    project_key: The project's key. Null stands for all.
    team: The team's name. Null stands for all.
  measure: throughput, or cycle_p50 or lead_p50 for a week with at least 3 such times.
  issues: How many issues the value rests on.
  value: The issues finished in the week, or their median time in business days.
  centre: The value of a usual week. Null, as the limits are, unless the stretch has 8 values.
  lower_limit: The least that routine variation explains.
  upper_limit: The most that routine variation explains.
  is_signal: Whether the value is outside the limits, and so more than noise. Null if there are none.
flow_changes:
  <<: *slice
  measure: throughput, cycle_p50, cycle_p85, lead_p50 or lead_p85.
  previous_value: Issues a week, or business days, in the previous period. Null if too few for that percentile.
  recent_value: The same for the recent period.
  previous_issues: How many issues previous_value rests on.
  recent_issues: How many issues recent_value rests on.
  verdict: better or worse if the difference is more than noise, steady if it is not, or too_few to judge.
