export type { GateCause } from "./gate/decision";
export { gatedConsumer, type GateOptions } from "./gate/kafkajs/consumer";
export type { GateStatus } from "./gate/reporter";
export { createPartitioner, type PartitionerOptions } from "./kafkajs";
export { ConfigError, Placement, type Key, type Properties } from "./placement";
