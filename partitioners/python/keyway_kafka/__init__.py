"""Places Kafka keys as keyway's partitioners do in every other language.

The adapters are in `keyway_kafka.kafka_python` and `keyway_kafka.aiokafka`. Each imports its
client, so this module imports neither.
"""

from keyway_kafka._native import plugin_path
from keyway_kafka._placement import Placement
from keyway_kafka._properties import ConfigError

__all__ = ["ConfigError", "Placement", "plugin_path"]
