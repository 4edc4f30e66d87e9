"""Puts what the SQL has forecast into sentences, once for the commands and the report. It forecasts nothing."""
