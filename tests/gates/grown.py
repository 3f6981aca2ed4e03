"""The smallest growth that a gate can wait for."""


class Grown:
    """A topic grown from one partition to two, with the records 1 and 2 before the barrier."""

    def __init__(self, kafka, state_topic, name=None):
        self.kafka, self.state_topic = kafka, state_topic
        self.topic = kafka.create_topic(2, name)
        kafka.write(self.topic, ["1", "2", *({"value": n, "partition": 1} for n in "34")])
        self.record("follows=-1 phase=added")
        self.head = kafka.ends(state_topic)[0] - 1

    def record(self, fields):
        value = f"v=1 from=1 to=2 {fields}"
        self.kafka.write(self.state_topic, [{"key": self.topic, "value": value}])

    def seal(self):
        self.record(f"follows={self.head} phase=sealed barrier=2")

    def config(self):
        return {
            "bootstrap.servers": self.kafka.bootstrap,
            "group.id": self.topic,
            "keyway.gate.topic": self.state_topic,
            "auto.offset.reset": "earliest",
        }
