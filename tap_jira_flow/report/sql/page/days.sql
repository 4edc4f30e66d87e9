-- The calendar is the same on every page.
select * from report_days order by day
