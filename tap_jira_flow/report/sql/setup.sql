-- Instants go to the page as milliseconds since 1970, but digits that it never needs would be half of its size.
-- Days begin on a quarter of an hour in every zone, so cutting an instant down to one leaves its day as it was.
create macro to_the_second(instant) as epoch_ms(instant) // 1000 * 1000;
create macro to_the_quarter_hour(instant) as epoch_ms(instant) // 900000 * 900000;

-- The clocks count whole milliseconds, so this loses nothing.
create macro in_ms(business_days) as cast(business_days * 86400000 as bigint);

-- The page counts days from 1970.
create macro day_number(day) as cast(day - date '1970-01-01' as int);

-- As enums, the status and the category of millions of visits take a byte or two.
create type report_category as enum ('new', 'indeterminate', 'done');
create type report_status as enum (
    select current_name from int_statuses
    union
    select status from fct_issues where status is not null
    order by 1
);

-- A chance goes to the page in whole percent, which is all that it shows.
create macro in_percent(chance) as cast(round(chance * 100) as int);
