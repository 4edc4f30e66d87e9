-- One row per project and To Do status that most of its visitors first reach before they start.
-- So Backlog is one, and a queue such as Ready for QA is not.
select project_key, status
from int_first_visits
where category = 'new'
group by project_key, status
having 2 * sum(case when segment_index >= started_index then issues else 0 end) < sum(issues)
