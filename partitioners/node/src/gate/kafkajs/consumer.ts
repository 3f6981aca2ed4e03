// The gate for kafkajs: an ordinary Consumer that keeps a growth's new partitions paused.

import {
  PartitionAssigners,
  type Cluster,
  type Consumer,
  type ConsumerConfig,
  type Kafka,
  type TopicPartitionOffset,
} from "kafkajs";
import { ConfigError } from "../../properties";
import { within } from "../deadline";
import { Keeper } from "../keeper";
import type { StatusListener } from "../reporter";
import { Assignment } from "./assignment";
import { Connections } from "./connections";
import { gatedRunConfig } from "./handlers";
import { delayFetches, steerResets, watchPositions } from "./hooks";
import { checkBrokerClass, checkedCluster, type InnerCluster } from "./internals";

const DEFAULT_STATE_TOPIC = "_keyway-growth";
const DEFAULT_HEARTBEAT_MILLISECONDS = 3000;
/** A seek may name -1 for the end of a partition, or -2 for its beginning. */
const LOWEST_SEEK_OFFSET = -2n;

export interface GateOptions {
  /** Give it if you gave `keyway grow` a `--state-topic`. */
  readonly stateTopic?: string;
  /** It is called with each assigned topic's first status, and whenever that status changes. */
  readonly onStatus?: StatusListener;
}

/**
 * Use it in the place of `kafka.consumer(config)`.
 *
 * @throws ConfigError if the consumer cannot be gated.
 */
export function gatedConsumer(
  kafka: Kafka,
  config: ConsumerConfig,
  options: GateOptions = {},
): Consumer {
  checkSettings(config, options);
  const { stateTopic = DEFAULT_STATE_TOPIC, onStatus } = options;
  const { consumer, cluster } = createConsumer(kafka, config);
  const log = kafka.logger().namespace("keyway");
  const assignment = new Assignment(consumer, log);
  const connections = new Connections(cluster, config.groupId);
  const keeper = new Keeper(assignment, connections, log, stateTopic, onStatus);
  let firstLook = Promise.resolve();
  let disconnection = Promise.resolve();
  const gate = { assignment, log, firstLook: () => firstLook };

  steerResets(cluster, assignment);
  watchPositions(cluster, assignment);
  delayFetches(cluster, gate.firstLook);
  // kafkajs calls this before it fetches for the new assignment, and before the program's listeners.
  consumer.on(consumer.events.GROUP_JOIN, ({ payload }) => {
    assignment.replace(payload.memberAssignment);
    connections.isEnabled = true;
    // kafkajs sends no heartbeat while a fetch waits.
    const patience = config.heartbeatInterval ?? DEFAULT_HEARTBEAT_MILLISECONDS;
    firstLook = within(patience, keeper.onAssignment(), () => undefined);
  });
  // A crash stops the consumer too.
  consumer.on(consumer.events.STOP, () => {
    assignment.clear();
    connections.isEnabled = false;
    void keeper.onAssignment();
    disconnection = connections.disconnect();
  });

  // Where kafkajs is called first, it checks the arguments. No fetch can come between the two calls.
  return {
    ...consumer,
    async connect() {
      await checkBrokerClass(cluster);
      await consumer.connect();
    },
    run: (runConfig = {}) => consumer.run(gatedRunConfig(runConfig, gate)),
    async disconnect() {
      await consumer.disconnect();
      await disconnection;
    },
    pause(topics = []) {
      consumer.pause(topics);
      assignment.setPaused(topics, true);
    },
    resume(topics = []) {
      consumer.resume(topics);
      assignment.setPaused(topics, false);
    },
    paused: () => assignment.pausedByProgram(),
    seek(target) {
      if (isValidSeek(target)) assignment.seek(target);
      else consumer.seek(target);
    },
  };
}

/** kafkajs shows a consumer's Cluster only to its partition assigners. */
function createConsumer(
  kafka: Kafka,
  config: ConsumerConfig,
): { consumer: Consumer; cluster: InnerCluster } {
  let cluster: Cluster | undefined;
  const { partitionAssigners = [PartitionAssigners.roundRobin] } = config;
  const consumer = kafka.consumer({
    ...config,
    partitionAssigners: partitionAssigners.map((createAssigner) => (context) => {
      cluster = context.cluster;
      return createAssigner(context);
    }),
  });
  return { consumer, cluster: checkedCluster(cluster) };
}

function checkSettings(config: Partial<ConsumerConfig> | undefined, options: GateOptions): void {
  if (!config?.groupId) {
    throw new ConfigError("a gate follows a group's commits: give the consumer a groupId");
  }
  if (config.partitionAssigners?.length === 0) {
    throw new ConfigError("partitionAssigners is empty: give an assigner, or remove the setting");
  }
  const { stateTopic = DEFAULT_STATE_TOPIC, onStatus, ...unknown } = options;
  // A state topic that is misnamed or misplaced would not exist, and so would open every gate.
  const stray = [
    ...Object.keys(unknown),
    ...Object.keys(config).filter((name) => /^(keyway|stateTopic$|onStatus$)/.test(name)),
  ];
  if (stray.length > 0) {
    throw new ConfigError(
      `the gate does not take ${stray[0]} there: its options are stateTopic and onStatus, ` +
        "in the third argument of gatedConsumer",
    );
  }
  if (typeof stateTopic !== "string" || !/^[\w.-]{1,249}$/.test(stateTopic)) {
    throw new ConfigError(
      "stateTopic is not a topic's name: give the --state-topic of keyway grow, or remove it",
    );
  }
  if (onStatus !== undefined && typeof onStatus !== "function") {
    throw new ConfigError("onStatus is not a function: give one, or remove it");
  }
}

/** kafkajs throws its own error for any other seek. */
function isValidSeek({ topic, partition, offset }: TopicPartitionOffset): boolean {
  try {
    return Boolean(topic) && !isNaN(partition) && BigInt(offset) >= LOWEST_SEEK_OFFSET;
  } catch {
    return false;
  }
}
