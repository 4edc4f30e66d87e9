-- One row per issue and data-quality finding.
select numbers.page, numbers.issue, findings.finding, findings.advice
from flow_data_quality as findings
inner join report_numbering as numbers using (issue_id)
order by 1, 2, 3
