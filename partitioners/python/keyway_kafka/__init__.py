"""Places Kafka keys as keyway's partitioners do in every other language.

The producers' adapters are in `keyway_kafka.kafka_python` and `keyway_kafka.aiokafka`. The
consumers' gates are in `keyway_kafka.confluent_kafka` and `keyway_kafka.aiokafka`. Each of those
imports its client, so this module imports none of them.
"""

from keyway_kafka._config_error import ConfigError
from keyway_kafka._native import plugin_path
from keyway_kafka._placement import Placement

__all__ = ["ConfigError", "Placement", "plugin_path"]
