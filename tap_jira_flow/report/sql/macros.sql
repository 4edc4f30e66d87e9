-- Instants go to the page as milliseconds since 1970, but digits that it never needs would be half of its size.
-- Days begin on a quarter of an hour in every zone, so cutting an instant down to one leaves its day as it was.
create temporary macro to_the_second(instant) as epoch_ms(instant) // 1000 * 1000;
create temporary macro to_the_quarter_hour(instant) as epoch_ms(instant) // 900000 * 900000;

-- The clocks count whole milliseconds, so this loses nothing.
create temporary macro in_ms(business_days) as cast(business_days * 86400000 as bigint);
