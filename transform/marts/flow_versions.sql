-- One row per version.
select
    versions.name as version,
    versions.version_id,
    coalesce(projects.project_key, listed_projects.key) as project_key,
    listed.is_released,
    -- A stream map may have rewritten it.
    case
        when regexp_matches(listed.release_date, '^[0-9]{4}-[0-9]{2}-[0-9]{2}')
            then try_cast(left(listed.release_date, 10) as date)
    end as release_date,
    coalesce(progress.remaining, 0) as remaining,
    coalesce(progress.in_progress, 0) as in_progress,
    coalesce(progress.finished, 0) as finished,
    coalesce(progress.remaining_points, 0) as remaining_points,
    progress.first_started_at,
    progress.last_closed_at
from int_versions as versions
left join jira_versions as listed on listed.id = versions.version_id
left join stg_projects as projects on projects.project_id = versions.project_id
left join jira_projects as listed_projects on listed_projects.id = versions.project_id
left join int_scope_progress as progress on progress.kind = 'version' and progress.scope_id = versions.version_id
