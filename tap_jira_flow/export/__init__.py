"""`jira-flow export`: a relation as a CSV, XLSX or Parquet file."""
