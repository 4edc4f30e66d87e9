-- One row if Started misses too much work, or resolution dates mean nothing, ending in the lines that mend both.
-- severity: error
with lines as (
    select
        1 as position,
        'Started misses too much work, so cycle time would mislead: ' || string_agg(misses, '; ' order by project_key)
        || '. A status that comes before the work belongs in upstream, not started: to tell them apart,'
        || ' see what `jira-flow init .` proposes.' as line
    from int_started_coverage
    where is_too_low

    union all

    select
        2 as position,
        'Resolution dates do not say when work finished in ' || project_key || ': ' || cast(doubtful as text) || ' of '
        || cast(issues as text) || ' issues are doubtful (' || concat_ws(
            ', ',
            cast(nullif(without_date, 0) as text) || ' done with no date',
            cast(nullif(long_after_done, 0) as text) || ' resolved over 7 days after they were done',
            cast(nullif(before_start, 0) as text) || ' resolved before they started',
            cast(nullif(open_again, 0) as text) || ' open again'
        ) || '). Set finished_by.' as line
    from int_doubtful_projects

    union all

    select 3 as position, 'Put this under the config of jira-flow in meltano.yml, in place of what it has:' as line

    union all

    select 4 as position, 'started: ' || started as line
    from int_advised_started
    where override = 0 and has_changed

    union all

    select 5 as position, 'overrides: [' || string_agg(entry, ', ' order by position) || ']' as line
    from int_advised_overrides
    having bool_or(has_changed)
)

select string_agg(line, chr(10) order by position, line) as message
from lines
where line is not null
having min(position) < 3
