-- Each confidence, with the constants that the page needs to forecast slices together.
select confidence, deviations, correlation
from int_forecast_confidences
cross join int_forecast_constants
order by confidence
