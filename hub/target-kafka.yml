# The package is not published yet: set pip_url to its path or git URL first. See docs/install.md.
name: target-kafka
namespace: target_kafka
variant: jira-flow
label: Kafka (Jira Flow)
description: Jira events on Kafka, at least once, with a dead-letter queue
pip_url: git+file:///path/to/tap-jira-flow confluent-kafka
executable: target-jira-flow-kafka
maintenance_status: beta
quality: unknown
keywords:
- jira
- meltano_sdk
capabilities:
- about
- structured-logging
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
- name: producer_config.sasl.password
  label: Producer Config Sasl Password
  kind: string
  sensitive: true
  description: A secret of producer_config, when it is set by itself.
  aliases:
  - producer_config.sasl_password
  - producer_config.sasl\.password
  - sasl.password
  - sasl_password
- name: producer_config.sasl.oauthbearer.client.secret
  label: Producer Config Sasl Oauthbearer Client Secret
  kind: string
  sensitive: true
  description: A secret of producer_config, when it is set by itself.
  aliases:
  - producer_config.sasl_oauthbearer_client_secret
  - producer_config.sasl\.oauthbearer\.client\.secret
  - sasl.oauthbearer.client.secret
  - sasl_oauthbearer_client_secret
- name: producer_config.ssl.key.password
  label: Producer Config Ssl Key Password
  kind: string
  sensitive: true
  description: A secret of producer_config, when it is set by itself.
  aliases:
  - producer_config.ssl_key_password
  - producer_config.ssl\.key\.password
  - ssl.key.password
  - ssl_key_password
- name: producer_config.ssl.key.pem
  label: Producer Config Ssl Key Pem
  kind: string
  sensitive: true
  description: A secret of producer_config, when it is set by itself.
  aliases:
  - producer_config.ssl_key_pem
  - producer_config.ssl\.key\.pem
  - ssl.key.pem
  - ssl_key_pem
- name: producer_config.ssl.keystore.password
  label: Producer Config Ssl Keystore Password
  kind: string
  sensitive: true
  description: A secret of producer_config, when it is set by itself.
  aliases:
  - producer_config.ssl_keystore_password
  - producer_config.ssl\.keystore\.password
  - ssl.keystore.password
  - ssl_keystore_password
