-- One row per page of a split report: what the index compares.
select
    issues.project_key as project,
    count(*) filter (issues.is_in_cohort) as finished,
    struct_pack(
        count := count(issues.cycle_business_days) filter (issues.is_in_cohort),
        p50 := quantile_disc(issues.cycle_business_days, 0.50) filter (issues.is_in_cohort),
        p85 := quantile_disc(issues.cycle_business_days, 0.85) filter (issues.is_in_cohort)
    ) as "cycle",
    struct_pack(
        count := count(issues.lead_business_days) filter (issues.is_in_cohort),
        p50 := quantile_disc(issues.lead_business_days, 0.50) filter (issues.is_in_cohort),
        p85 := quantile_disc(issues.lead_business_days, 0.85) filter (issues.is_in_cohort)
    ) as "lead",
    count(issues.age_business_days) filter (not issues.is_parked) as wip,
    list_distinct(list((calendars.closes_minute - calendars.opens_minute) / 60)) as day_hours
from int_counted_issues as issues
inner join report_pages as pages using (project_key, team, issue_type)
inner join param_definitions as definitions on definitions.override = issues.override
inner join param_calendars as calendars on calendars.calendar_id = definitions.calendar_id
where pages.page is not null
group by all
order by project
