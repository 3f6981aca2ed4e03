// The requests for which kafkajs's own versions will not do. Those have no leader epochs and no
// topic ids, and they reject a whole response for an error in one partition.

import type { Address, Leader, LogSide, TopicView, View } from "../brokers";
import { Reader, Writer } from "./wire";

const METADATA = { apiKey: 3, apiName: "Metadata" };
const LIST_OFFSETS = { apiKey: 2, apiName: "ListOffsets" };
const CONSUMER_REPLICA_ID = -1;
const READ_UNCOMMITTED = 0;
const TIMESTAMPS = { start: -2n, end: -1n };
const TOPIC_ID_BYTES = 16;

const UNKNOWN_TOPIC_OR_PARTITION = 3;
const ERROR_NAMES = new Map([
  [UNKNOWN_TOPIC_OR_PARTITION, "UNKNOWN_TOPIC_OR_PARTITION"],
  [5, "LEADER_NOT_AVAILABLE"],
  [6, "NOT_LEADER_OR_FOLLOWER"],
  [17, "INVALID_TOPIC_EXCEPTION"],
  [29, "TOPIC_AUTHORIZATION_FAILED"],
  [56, "KAFKA_STORAGE_ERROR"],
  [74, "FENCED_LEADER_EPOCH"],
  [75, "UNKNOWN_LEADER_EPOCH"],
]);

export interface Request<Answer> {
  readonly apiKey: number;
  readonly apiName: string;
  readonly apiVersion: number;
  readonly body: Buffer;
  decode(response: Reader): Answer;
}

/** Version 7 is the first that has leader epochs. */
export function metadataRequest(source: Address, topics: readonly string[]): Request<View> {
  const names = new Set(topics);
  const body = new Writer().int32(names.size);
  for (const name of names) body.string(name);
  const allowAutoTopicCreation = 0;
  return {
    ...METADATA,
    apiVersion: 7,
    body: body.int8(allowAutoTopicCreation).finish(),
    decode(response) {
      skipThrottleTime(response);
      const brokers = new Map(response.array(() => readBroker(response)));
      // These are the cluster's id and its controller.
      response.string();
      response.int32();
      const described = new Map(response.array(() => readTopic(response, brokers)));
      return { source, brokers: [...brokers.values()], topics: described };
    },
  };
}

function readBroker(response: Reader): [number, Address] {
  const nodeId = response.int32();
  const address = { host: response.string(), port: response.int32() };
  // This is the rack.
  response.string();
  return [nodeId, address];
}

function readTopic(response: Reader, brokers: ReadonlyMap<number, Address>): [string, TopicView] {
  const code = response.int16();
  const name = response.string();
  // This says whether the topic is internal.
  response.bytes(1);
  const leaders = new Map(response.array(() => readPartition(response, brokers)));
  if (code === UNKNOWN_TOPIC_OR_PARTITION) return [name, { leaders: new Map() }];
  if (code !== 0) return [name, { leaders: new Map(), error: errorText(code) }];
  return [name, leaders.size > 0 ? { leaders } : { leaders, error: "it has no partitions yet" }];
}

function readPartition(
  response: Reader,
  brokers: ReadonlyMap<number, Address>,
): [number, Leader | undefined] {
  // The error code adds nothing, because a partition with no leader names no broker.
  response.int16();
  const partition = response.int32();
  const address = brokers.get(response.int32());
  const epoch = response.int32();
  // These are the lists of all replicas, those in sync and those offline.
  for (let list = 0; list < 3; list++) response.array(() => response.int32());
  return [partition, address && { address, epoch }];
}

/** Version 10 is the first that has topic ids. Its headers end in tagged fields. */
export function topicIdRequest(topic: string): Request<string> {
  const noTags = 0;
  const oneItem = 2;
  const body = new Writer().varint(noTags).varint(oneItem);
  body.bytes(Buffer.alloc(TOPIC_ID_BYTES)).compactString(topic).varint(noTags);
  // The three flags ask neither to create the topic nor to list any authorized operations.
  body.int8(0).int8(0).int8(0).varint(noTags);
  return { ...METADATA, apiVersion: 10, body: body.finish(), decode: readTopicId };
}

function readTopicId(response: Reader): string {
  response.skipTaggedFields();
  skipThrottleTime(response);
  for (let brokersLeft = response.varint() - 1; brokersLeft > 0; brokersLeft--) {
    // A broker has an id, a host, a port and a rack.
    response.int32();
    response.compactString();
    response.int32();
    response.compactString();
    response.skipTaggedFields();
  }
  // These are the cluster's id, its controller and the number of topics.
  response.compactString();
  response.int32();
  response.varint();
  const code = response.int16();
  if (code !== 0) throw new Error(errorText(code));
  // This is the topic's name.
  response.compactString();
  return response.bytes(TOPIC_ID_BYTES).toString("base64url");
}

/** Version 4 is the first that has leader epochs. */
export function listOffsetsRequest(
  topic: string,
  epochs: ReadonlyMap<number, number>,
  side: LogSide,
): Request<Map<number, bigint | Error>> {
  const body = new Writer().int32(CONSUMER_REPLICA_ID).int8(READ_UNCOMMITTED);
  body.int32(1).string(topic).int32(epochs.size);
  for (const [partition, epoch] of epochs)
    body.int32(partition).int32(epoch).int64(TIMESTAMPS[side]);
  return {
    ...LIST_OFFSETS,
    apiVersion: 4,
    body: body.finish(),
    decode(response) {
      skipThrottleTime(response);
      const topics = response.array(() => {
        response.string();
        return response.array(() => readOffset(response));
      });
      return new Map(topics.flat());
    },
  };
}

function readOffset(response: Reader): [number, bigint | Error] {
  const partition = response.int32();
  const code = response.int16();
  // The offset is between a timestamp and a leader epoch.
  response.int64();
  const offset = response.int64();
  response.int32();
  if (code !== 0) return [partition, new Error(errorText(code))];
  return [partition, offset < 0n ? new Error("the leader gave no offset") : offset];
}

function skipThrottleTime(response: Reader): void {
  response.int32();
}

function errorText(code: number): string {
  return `the broker answered ${ERROR_NAMES.get(code) ?? `with the error code ${code}`}`;
}
