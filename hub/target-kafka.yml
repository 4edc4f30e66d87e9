# The package is not published yet: set pip_url to its path or git URL first. See docs/install.md.
name: target-kafka
namespace: target_kafka
variant: jira-flow
label: Kafka (Jira Flow)
description: Jira events on Kafka, at least once, with a dead-letter queue
pip_url: git+file:///path/to/tap-jira-flow confluent-kafka filelock
executable: target-jira-flow-kafka
maintenance_status: beta
quality: unknown
keywords:
- jira
- meltano_sdk
capabilities:
- about
settings:
- name: bootstrap_servers
  label: Bootstrap Servers
  kind: string
  description: The brokers, as host:port, separated by commas.
- name: topic
  label: Topic
  kind: string
  description: The topic.
- name: producer_config
  label: Producer Config
  kind: object
  sensitive: true
  description: Any librdkafka settings, such as SASL and TLS.
- name: dead_letter_path
  label: Dead Letter Path
  kind: string
  description: Folder for events that could not be delivered.
