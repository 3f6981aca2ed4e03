// What the gate uses of kafkajs beyond its published types, and the check that it is there.

import type { Broker, Cluster, Logger } from "kafkajs";
import { ConfigError } from "../../properties";
import type { Address } from "../brokers";

interface ConnectionPool {
  send<Answer>(exchange: {
    request: {
      apiKey: number;
      apiName: string;
      apiVersion: number;
      /** kafkajs takes an object with these two fields for one of its encoders. */
      encode(): { buf: Buffer; buffer: Buffer };
    };
    response: { decode(payload: Buffer): Answer; parse(decoded: Answer): Answer };
    logResponseError: boolean;
  }): Promise<Answer>;
}

export interface InnerBroker extends Broker {
  readonly connectionPool: ConnectionPool;
  readonly versions: Partial<Record<number, { minVersion: number; maxVersion: number }>>;
  findGroupCoordinator(request: {
    groupId: string;
    coordinatorType: number;
  }): Promise<{ coordinator: Address }>;
}

export interface InnerCluster extends Cluster {
  readonly rootLogger: Logger;
  /** Its connections have the consumer's TLS, SASL and socket settings. */
  readonly connectionPoolBuilder: { build(address: Address): Promise<ConnectionPool> };
  readonly brokerPool: {
    readonly metadata: { brokers: Address[] } | null;
    createBroker(options: { connectionPool: ConnectionPool; logger: Logger }): InnerBroker;
  };
}

const CLUSTER_FUNCTIONS = [
  "connectionPoolBuilder.build",
  "brokerPool.createBroker",
  "rootLogger.namespace",
  "fetchTopicsOffset",
  "findBroker",
  "refreshMetadataIfNecessary",
];
const BROKER_FUNCTIONS = ["connectionPool.send", "fetch", "findGroupCoordinator", "offsetFetch"];

export function checkedCluster(cluster: Cluster | undefined): InnerCluster {
  requireFunctions("cluster", cluster, CLUSTER_FUNCTIONS);
  return cluster as InnerCluster;
}

/** Makes a broker object that is not connected yet, and that the consumer does not share. */
export async function createBroker(cluster: InnerCluster, address: Address): Promise<InnerBroker> {
  const connectionPool = await cluster.connectionPoolBuilder.build(address);
  const broker = cluster.brokerPool.createBroker({ connectionPool, logger: cluster.rootLogger });
  requireFunctions("broker", broker, BROKER_FUNCTIONS);
  return broker;
}

/** It connects to nothing, so the address is only a placeholder. */
export async function checkBrokerClass(cluster: InnerCluster): Promise<void> {
  await createBroker(cluster, { host: "placeholder", port: 0 });
}

function requireFunctions(name: string, object: unknown, paths: readonly string[]): void {
  for (const path of paths) {
    const member = path
      .split(".")
      .reduce((owner, key) => (owner as Record<string, unknown> | undefined)?.[key], object);
    if (typeof member === "function") continue;
    throw new ConfigError(
      `the gate cannot run on this client, which lacks ${name}.${path}: use kafkajs 2.2.4`,
    );
  }
}
