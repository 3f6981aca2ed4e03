export { createPartitioner, type PartitionerOptions } from "./kafkajs";
export { ConfigError, Placement, type Key, type Properties } from "./placement";
