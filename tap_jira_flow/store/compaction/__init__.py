"""Merges the Parquet files, sets superseded rows aside, and on request erases them. `../README.md` says how."""
