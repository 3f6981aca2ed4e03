// What the readers of option texts share.

export const MAX_COUNT = 2_000_000;

/** Its message has the cause and the remedy. The reader of the properties adds the place. */
export class BadText extends Error {}

/** Returns undefined unless the text is ASCII digits for a number from `min` to `max`. */
export function numberIn(text: string | undefined, min: number, max: number): number | undefined {
  const value = Number(text);
  return /^\d+$/.test(text ?? "") && value >= min && value <= max ? value : undefined;
}

/** Splits at the first separator. The second part is undefined if there is none. */
export function cut(text: string, separator: string): [string, string | undefined] {
  const at = text.indexOf(separator);
  return at < 0 ? [text, undefined] : [text.slice(0, at), text.slice(at + separator.length)];
}

/** Quotes a text for a message, and shortens a long one. */
export function quoted(text: string): string {
  return JSON.stringify(text.length > 60 ? `${text.slice(0, 60)}...` : text);
}
