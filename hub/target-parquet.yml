# The package is not published yet: set pip_url to its path or git URL first. See docs/install.md.
name: target-parquet
namespace: target_parquet
variant: jira-flow
label: Parquet (Jira Flow)
description: Typed Parquet files that appear whole and are never rewritten
pip_url: git+file:///path/to/tap-jira-flow
executable: target-jira-flow-parquet
maintenance_status: beta
quality: unknown
keywords:
- jira
- meltano_sdk
capabilities:
- about
- structured-logging
settings:
- name: destination_path
  label: Destination Path
  kind: string
  description: Folder or object-store URL for the Parquet files.
