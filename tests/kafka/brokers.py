"""Apache Kafka itself, in KRaft mode, on loopback."""

import json
import shutil
import subprocess
import uuid
from pathlib import Path

import trustme
from confluent_kafka import OFFSET_BEGINNING, Consumer, KafkaError, KafkaException, TopicPartition, admin
from cryptography.hazmat.primitives import serialization
from kafka.servers import HOST, PATIENCE_SECONDS, Server, eventually, reserved_port

JARS = Path(__file__).parents[2] / "build/kafka"
MISSING = "Apache Kafka is not installed: it needs Java 17, and `mvn -q -f tests/kafka/pom.xml`"
USER = "collector"
PASSWORD = "pa$SW0rd"
_JAVA = [
    *("nice", "-n", "5", "java", "-Xmx256m", "-Xss512k", "-XX:+UseSerialGC", "-XX:TieredStopAtLevel=1"),
    *("-XX:-UsePerfData", "-Djava.net.preferIPv4Stack=true", "-Dorg.slf4j.simpleLogger.defaultLogLevel=warn"),
    *("-cp", f"{JARS}/*"),
]
_SETTINGS = {
    "controller.listener.names": "CONTROLLER",
    "inter.broker.listener.name": "PLAINTEXT",
    "listener.security.protocol.map": "CONTROLLER:PLAINTEXT,PLAINTEXT:PLAINTEXT,SASL_SSL:SASL_SSL,SSL:SSL",
    "log.dirs": "data",
    "auto.create.topics.enable": "false",
    "initial.broker.registration.timeout.ms": PATIENCE_SECONDS * 1000,
    "log.cleaner.dedupe.buffer.size": 2 << 20,
    "num.network.threads": 1,
    "num.io.threads": 2,
    "background.threads": 2,
}


def is_installed():
    return bool(shutil.which("java") and any(JARS.glob("kafka_2.13-*.jar")))


class Broker(Server):
    def __init__(self, folder):
        super().__init__([*_JAVA, "kafka.Kafka", "server.properties"], folder)
        self.port = reserved_port()

    def format(self, settings):
        lines = [f"{name}={value}\n" for name, value in settings.items()]
        (self.folder / "server.properties").write_text("".join(lines))
        command = [
            *_JAVA,
            "kafka.tools.StorageTool",
            "format",
            "-t",
            "dGFwLWppcmEtZmxvdy0wMQ",
            "-c",
            "server.properties",
        ]
        result = subprocess.run(command, cwd=self.folder, capture_output=True, text=True, timeout=PATIENCE_SECONDS)
        assert result.returncode == 0, result.stdout + result.stderr


class Cluster:
    """Broker 1 is also the controller. It also listens for SASL over TLS and for client certificates, with ACLs."""

    def __init__(self, folder, size):
        self.brokers = {number: Broker(folder / f"broker-{number}") for number in range(1, size + 1)}
        self.servers = ",".join(f"{HOST}:{broker.port}" for broker in self.brokers.values())
        self.ca_file = folder / "ca.pem"
        self._secure_port = reserved_port()
        self.authority = trustme.CA()
        self.certificate_servers = f"{HOST}:{reserved_port()}"
        self._controller_port = reserved_port()
        self.secure_servers = f"{HOST}:{self._secure_port}"

    def __enter__(self):
        try:
            for number, broker in self.brokers.items():
                broker.format(self._settings(number))
            self.revive()
        except BaseException:
            self.__exit__()
            raise
        return self

    def __exit__(self, *_):
        for broker in self.brokers.values():
            broker.kill()

    def revive(self):
        """Starts the brokers that are not running, and returns once all are in the cluster."""
        stopped = [broker for broker in self.brokers.values() if not broker.is_running]
        for broker in stopped:
            broker.start()
        for broker in stopped:
            broker.await_port(broker.port)
        for number in self.brokers:
            eventually(lambda number=number: len(self._metadata(number).brokers) == len(self.brokers), KafkaException)

    def create_topic(self, name=None, *, replicas=((1,),), **config):
        """`replicas` lists each partition's brokers, the leader first."""
        name = name or f"events-{uuid.uuid4().hex[:8]}"
        config = {key.replace("_", "."): str(value) for key, value in config.items()}
        topic = admin.NewTopic(name, len(replicas), replica_assignment=[list(each) for each in replicas], config=config)
        self._change(lambda client: client.create_topics([topic]))
        eventually(lambda: self.messages(name) == [], KafkaException)
        return name

    def set_topic_limit(self, topic, most_bytes):
        entry = admin.ConfigEntry(
            "max.message.bytes", str(most_bytes), incremental_operation=admin.AlterConfigOpType.SET
        )
        resource = admin.ConfigResource("topic", topic, incremental_configs=[entry])
        self._change(lambda client: client.incremental_alter_configs([resource]))

    def add_scram_user(self, mechanism):
        info = admin.ScramCredentialInfo(admin.ScramMechanism[mechanism.replace("-", "_")], 4096)
        user = admin.UserScramCredentialUpsertion(USER, info, PASSWORD.encode())
        self._change(lambda client: client.alter_user_scram_credentials([user]))

    def allow(self, topic, operation):
        binding = admin.AclBinding("topic", topic, "literal", f"User:{USER}", "*", operation, "allow")
        self._change(lambda client: client.create_acls([binding]))

    def await_acls(self):
        """A broker applies changes in order, so those made so far are in force once a later one is."""
        marker = self.create_topic()
        self.allow(marker, "describe")
        client = admin.AdminClient({"bootstrap.servers": self.secure_servers, **self.client_settings()})
        eventually(lambda: marker in client.list_topics(timeout=10).topics, KafkaException)

    def client_settings(self):
        """For `secure_servers`."""
        return {
            "security.protocol": "SASL_SSL",
            "ssl.ca.location": str(self.ca_file),
            "sasl.mechanism": "PLAIN",
            "sasl.username": USER,
            "sasl.password": PASSWORD,
        }

    def partitions(self, topic):
        """As the controller's broker sees them."""
        partitions = eventually(lambda: self._metadata(1, topic).topics[topic].partitions, KafkaException)
        return [partitions[number] for number in sorted(partitions)]

    def messages(self, topic):
        """(key, event) for all that the topic holds, each partition in order."""
        options = {"enable.partition.eof": True, "enable.auto.commit": False, "fetch.wait.max.ms": 10}
        consumer = Consumer({"bootstrap.servers": self.servers, "group.id": "tests", "log_level": 0, **options})
        unread = {partition.id for partition in self.partitions(topic)}
        consumer.assign([TopicPartition(topic, partition, OFFSET_BEGINNING) for partition in unread])
        found = []
        try:
            while unread:
                message = consumer.poll(PATIENCE_SECONDS)
                assert message is not None, f"{topic} cannot be read."
                if not message.error():
                    found.append(((message.key() or b"").decode(), json.loads(message.value())))
                elif message.error().code() == KafkaError._PARTITION_EOF:
                    unread.discard(message.partition())
        finally:
            consumer.close()
        return found

    def _client(self, number):
        return admin.AdminClient({"bootstrap.servers": f"{HOST}:{self.brokers[number].port}", "log_level": 0})

    def _metadata(self, number, topic=None):
        return self._client(number).list_topics(topic, timeout=10)

    def _change(self, request):
        def attempt():
            client = self._client(1)
            try:
                for future in request(client).values():
                    future.result()
            except KafkaException as error:  # An attempt that timed out may have been carried out.
                if error.args[0].code() != KafkaError.TOPIC_ALREADY_EXISTS:
                    raise
            return True

        eventually(attempt, KafkaException)

    def _settings(self, number):
        listeners = f"PLAINTEXT://{HOST}:{self.brokers[number].port}"
        settings = _SETTINGS | {"node.id": number, "controller.quorum.voters": f"1@{HOST}:{self._controller_port}"}
        if number > 1:
            return settings | {"process.roles": "broker", "listeners": listeners}
        listeners += f",SASL_SSL://{self.secure_servers},SSL://{self.certificate_servers}"
        listeners += f",CONTROLLER://{HOST}:{self._controller_port}"
        return settings | {"process.roles": "broker,controller", "listeners": listeners} | self._security()

    def _security(self):
        self.authority.cert_pem.write_to_path(self.ca_file)
        certificate = self.authority.issue_cert(HOST)
        key = serialization.load_pem_private_key(certificate.private_key_pem.bytes(), None)
        # Java reads a private key only as PKCS #8.
        pem = key.private_bytes(
            serialization.Encoding.PEM, serialization.PrivateFormat.PKCS8, serialization.NoEncryption()
        )
        (self.brokers[1].folder / "keystore.pem").write_bytes(pem + certificate.cert_chain_pems[0].bytes())
        plain = f'org.apache.kafka.common.security.plain.PlainLoginModule required user_{USER}="{PASSWORD}";'
        scram = "org.apache.kafka.common.security.scram.ScramLoginModule required;"
        return {
            "ssl.keystore.type": "PEM",
            "ssl.keystore.location": "keystore.pem",
            "ssl.truststore.type": "PEM",
            "ssl.truststore.location": self.ca_file,
            "listener.name.ssl.ssl.client.auth": "required",
            "ssl.principal.mapping.rules": "RULE:^CN=([^,]+),.*$/$1/",
            "sasl.enabled.mechanisms": "PLAIN,SCRAM-SHA-256,SCRAM-SHA-512",
            "listener.name.sasl_ssl.plain.sasl.jaas.config": plain,
            "listener.name.sasl_ssl.scram-sha-256.sasl.jaas.config": scram,
            "listener.name.sasl_ssl.scram-sha-512.sasl.jaas.config": scram,
            "authorizer.class.name": "org.apache.kafka.metadata.authorizer.StandardAuthorizer",
            "super.users": "User:ANONYMOUS",
        }
