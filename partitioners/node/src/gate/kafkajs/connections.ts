// Sends the gate's requests on connections of its own, so that they never wait behind the
// consumer's fetches or its joining of the group.

import { nameOf } from "../brokers";
import type { Address, Brokers, Leader, LogSide, StateRecord, View } from "../brokers";
import { within } from "../deadline";
import type { Offsets } from "../decision";
import { createBroker, type InnerBroker, type InnerCluster } from "./internals";
import { listOffsetsRequest, metadataRequest, topicIdRequest, type Request } from "./requests";
import { Reader } from "./wire";

const TIMEOUT_MILLISECONDS = 5000;
const FETCH_BYTES = 1 << 20;
const GROUP_COORDINATOR = 0;
const READ_UNCOMMITTED = 0;

class Connection {
  private readonly broker;
  private readonly ready;
  private readonly requests = new Set<Promise<unknown>>();

  constructor(cluster: InnerCluster, address: Address) {
    this.broker = createBroker(cluster, address);
    this.ready = this.broker.then((broker) => broker.connect());
  }

  async use<T>(action: (broker: InnerBroker) => Promise<T>): Promise<T> {
    const request = this.ready.then(() => this.broker).then(action);
    this.requests.add(request);
    try {
      return await request;
    } finally {
      this.requests.delete(request);
    }
  }

  /** It lets the requests end first, because kafkajs would connect again to send one. */
  async close(): Promise<void> {
    await Promise.allSettled(this.requests);
    await Promise.allSettled([this.broker.then((broker) => broker.disconnect())]);
  }
}

export class Connections implements Brokers {
  /** While it is false, no request is sent, so a stopped consumer keeps no socket open. */
  isEnabled = false;
  private readonly connections = new Map<string, Connection>();

  constructor(
    private readonly cluster: InnerCluster,
    private readonly groupId: string,
  ) {}

  addresses(): readonly Address[] {
    return this.cluster.brokerPool.metadata?.brokers ?? [];
  }

  describe(broker: Address, topics: readonly string[]): Promise<View> {
    return this.send(broker, metadataRequest(broker, topics));
  }

  topicId(broker: Address, topic: string): Promise<string> {
    return this.send(broker, topicIdRequest(topic));
  }

  listOffsets(
    broker: Address,
    topic: string,
    epochs: ReadonlyMap<number, number>,
    side: LogSide,
  ): Promise<ReadonlyMap<number, bigint | Error>> {
    return this.send(broker, listOffsetsRequest(topic, epochs, side));
  }

  async fetch({ address, epoch }: Leader, topic: string, offset: bigint): Promise<StateRecord[]> {
    const wanted = {
      partition: 0,
      currentLeaderEpoch: epoch,
      fetchOffset: String(offset),
      maxBytes: FETCH_BYTES,
    };
    const topics = [{ topic, partitions: [wanted] }];
    const { responses } = (await this.ask(address, (broker) =>
      broker.fetch({ isolationLevel: READ_UNCOMMITTED, maxWaitTime: 500, topics }),
    )) as FetchResponse;
    return responses
      .flatMap(({ partitions }) => partitions)
      .flatMap(({ messages }) => messages)
      .map(({ offset, key, value, isControlRecord }) =>
        isControlRecord
          ? { offset: BigInt(offset) }
          : { offset: BigInt(offset), key: key?.toString(), value: value?.toString() },
      );
  }

  async commits(address: Address, topic: string, count: number): Promise<Offsets> {
    const { groupId } = this;
    const { coordinator } = await this.ask(address, (broker) =>
      broker.findGroupCoordinator({ groupId, coordinatorType: GROUP_COORDINATOR }),
    );
    // kafkajs's types ask for an offset here, which it does not send.
    const partitions = Array.from({ length: count }, (_, partition) => ({ partition, offset: "" }));
    const { responses } = await this.ask(coordinator, (broker) =>
      broker.offsetFetch({ groupId, topics: [{ topic, partitions }] }),
    );
    return new Map(
      responses
        .flatMap((response) => response.partitions)
        .map(({ partition, offset }) => [partition, BigInt(offset)] as const)
        .filter(([, offset]) => offset >= 0n),
    );
  }

  async disconnect(): Promise<void> {
    const closing = [...this.connections.values()].map((each) => each.close());
    this.connections.clear();
    await within<unknown>(TIMEOUT_MILLISECONDS, Promise.all(closing), () => undefined);
  }

  private send<Answer>(address: Address, request: Request<Answer>): Promise<Answer> {
    const { apiKey, apiName, apiVersion, body } = request;
    return this.ask(address, ({ versions, connectionPool }) => {
      const { minVersion = 0, maxVersion = -1 } = versions[apiKey] ?? {};
      if (apiVersion < minVersion || apiVersion > maxVersion) {
        throw new Error(`${nameOf(address)} does not support ${apiName} version ${apiVersion}`);
      }
      return connectionPool.send({
        request: { apiKey, apiName, apiVersion, encode: () => ({ buf: body, buffer: body }) },
        response: { decode: (payload) => request.decode(new Reader(payload)), parse: (it) => it },
        logResponseError: false,
      });
    });
  }

  private async ask<T>(address: Address, action: (broker: InnerBroker) => Promise<T>): Promise<T> {
    if (!this.isEnabled) throw new Error("the consumer has stopped");
    const name = nameOf(address);
    const connection = this.connections.get(name) ?? new Connection(this.cluster, address);
    this.connections.set(name, connection);
    try {
      return await within(TIMEOUT_MILLISECONDS, connection.use(action), () => {
        throw new Error(`${name} did not answer in time`);
      });
    } catch (error) {
      if (this.connections.get(name) === connection) this.connections.delete(name);
      void connection.close();
      throw error;
    }
  }
}

interface FetchedRecord {
  readonly offset: string;
  readonly key: Buffer | null;
  readonly value: Buffer | null;
  readonly isControlRecord?: boolean;
}

interface FetchResponse {
  readonly responses: { partitions: { messages: FetchedRecord[] }[] }[];
}
