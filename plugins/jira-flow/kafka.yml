# Jira's events on Kafka: meltano run events. This needs the kafka extra, and KAFKA_BOOTSTRAP_SERVERS.
plugins:
  extractors:
  - name: tap-jira-flow-events
    inherit_from: tap-jira-flow
    config:
      start_date: 10 minutes ago  # Only the first run reads this.
    select: [raw_events.*]

  loaders:
  - name: target-kafka
    inherit_from: base-target-kafka

jobs:
- {name: events, tasks: [tap-jira-flow-events target-kafka]}
