import sys

import pytest
from partitioners.python.traffic_command import PACKAGE

sys.path.insert(0, str(PACKAGE))


class Growth:
    """A topic that is growing from one partition to two. Its group has the topic's name."""

    def __init__(self, kafka, grow):
        self.kafka, self.grow, self.state_topic = kafka, grow, grow.state_topic
        self.topic = kafka.create_topic(2)
        self._record("phase=added", -1)

    def write(self, partition, *values):
        self.kafka.write(self.topic, [{"value": each, "partition": partition} for each in values])

    def seal(self, barrier):
        self._record(f"phase=sealed barrier={barrier}", self._head)

    def committed(self):
        return [max(each, -1) for each in self.kafka.committed(self.topic, self.topic)]

    def _record(self, fields, follows):
        self._head = self.kafka.ends(self.state_topic)[0]
        self.grow.record(self.topic, f"v=1 follows={follows} from=1 to=2 {fields}")


@pytest.fixture
def growth(kafka, grow):
    return Growth(kafka, grow)
