// Reads the `keyway.*` properties into a placer for each selected topic.

import { parseOption, type Options } from "./options";
import { Placer } from "./placer";
import { BadText, quoted } from "./text";

/** Values are text or numbers. Properties without `keyway` in their names are ignored. */
export type Properties = Readonly<Record<string, unknown>>;

/** The set-up is refused. The message names the property, the cause and the remedy. */
export class ConfigError extends Error {
  override readonly name = "ConfigError";
}

interface Settings {
  forAll: Options;
  readonly byTopic: Map<string, Options>;
}

/** Returns a look-up of a topic's placer, which is undefined if the topic is not selected. */
export function readProperties(properties: Properties): (topic: string) => Placer | undefined {
  const { forAll, byTopic } = readSettings(properties);
  if (byTopic.size === 0) {
    const placer = new Placer(forAll);
    return () => placer;
  }
  const isElastic = [...byTopic.values()].some((own) => own.base ?? own.steps);
  const placers = new Map<string, Placer>();
  for (const [topic, own] of byTopic) {
    const options = { ...forAll, ...own };
    if (isElastic) checkElastic(topic, options);
    placers.set(topic, new Placer(options));
  }
  return (topic) => placers.get(topic);
}

function readSettings(properties: Properties): Settings {
  checkShape(properties);
  const settings: Settings = { forAll: {}, byTopic: new Map() };
  for (const [name, value] of Object.entries(properties)) {
    if (!name.startsWith("keyway.")) {
      if (!/keyway/i.test(name)) continue;
      throw new ConfigError(`the name ${quoted(name)} is wrong: start it with exactly "keyway."`);
    }
    if (typeof value !== "string" && typeof value !== "number") {
      throw new ConfigError(`${name}: the value is not text: give text, or remove the property`);
    }
    try {
      readProperty(name.slice("keyway.".length), String(value), settings);
    } catch (error) {
      if (!(error instanceof BadText)) throw error;
      throw new ConfigError(`${name}=${quoted(String(value))}: ${error.message}`);
    }
  }
  return settings;
}

/** A Map or a nested object would seem to have no properties, and so would move keys silently. */
function checkShape(properties: unknown): void {
  if (Object.prototype.toString.call(properties) !== "[object Object]" || isNested(properties)) {
    throw new ConfigError(
      'the properties are not a flat object: write them as in { "keyway.topics": "orders" }',
    );
  }
}

function isNested(properties: unknown): boolean {
  return typeof (properties as Properties).keyway === "object";
}

function readProperty(name: string, text: string, settings: Settings): void {
  if (name === "topics") {
    for (const topic of text.split(",")) select(topic.replace(/^[ \t]+|[ \t]+$/g, ""), settings);
  } else if (name.startsWith("topic.")) {
    const dot = name.lastIndexOf(".");
    if (dot < "topic.".length) throw new BadText("write keyway.topic.TOPIC.OPTION");
    select(name.slice("topic.".length, dot), settings, parseOption(name.slice(dot + 1), text));
  } else if (name === "base" || name === "steps") {
    throw new BadText(`this option is per topic: set keyway.topic.TOPIC.${name} instead`);
  } else {
    settings.forAll = { ...settings.forAll, ...parseOption(name, text) };
  }
}

function select(topic: string, { byTopic }: Settings, options: Options = {}): void {
  if (!/^[\w.-]{1,249}$/.test(topic) || topic === "." || topic === "..") {
    throw new BadText(
      `${quoted(topic)} is not a topic's name: use up to 249 letters, digits, '.', '_' and '-'`,
    );
  }
  byTopic.set(topic, { ...byTopic.get(topic), ...options });
}

function checkElastic(topic: string, options: Options): void {
  for (const name of ["base", "function"] as const) {
    if (options[name] !== undefined) continue;
    throw new ConfigError(
      `keyway.topic.${topic}.${name} is missing: once a topic has base or steps, every selected ` +
        "topic needs base and function. Copy them from keyway plan or grow",
    );
  }
  const { steps } = options;
  if (steps && (steps.function !== options.function || steps.base !== options.base)) {
    throw new ConfigError(
      `keyway.topic.${topic}.steps was planned for function=${steps.function} and ` +
        `base=${steps.base}: set those, or plan the growth again`,
    );
  }
}
