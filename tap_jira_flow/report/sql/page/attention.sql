-- One row per open issue and reason for which it needs attention. A page for part of the site tells nothing of others.
select
    numbers.page,
    numbers.issue,
    attention.reason,
    case when is_whole_site() then attention.detail else attention.own_detail end as detail,
    attention.is_dormant,
    cast(dense_rank() over (partition by numbers.page order by attention.attention_rank) as int) as place
from flow_attention as attention
inner join report_numbering as numbers using (issue_id)
order by 1, 2, 3
