-- One row per project and status in which its work used to end, with the status that has taken its place.
-- No issue is in it any longer, and most left it when they were finished already, and have stayed so.
-- materialized: scratch
with emptied as (
    select project_key, status
    from int_stages
    except
    select project_key, status
    from fct_issues
),

visits as materialized (
    select visits.issue_id, visits.status_id, visits.entered_at, visits.exited_at
    from int_visits as visits
    inner join emptied on emptied.project_key = visits.project_key and emptied.status = visits.status
),

exits as (
    select
        issues.project_key,
        visits.status_id,
        issues.status_id as heir_id,
        count(*) as visits,
        count(case
            when visits.entered_at >= issues.done_at then 1
            when issues.closed_at < visits.exited_at - interval '1' minute then 1
        end) as finished_visits
    from visits
    inner join fct_issues as issues on issues.issue_id = visits.issue_id
    group by issues.project_key, visits.status_id, issues.status_id
),

ranked as (
    select
        project_key,
        status_id,
        heir_id,
        sum(2 * finished_visits - visits) over (partition by project_key, status_id) > 0 as is_mostly_finished,
        row_number() over (partition by project_key, status_id order by finished_visits desc, heir_id) as place
    from exits
)

select project_key, status_id, heir_id
from ranked
where is_mostly_finished and place = 1
