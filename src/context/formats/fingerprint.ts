import { hash } from 'node:crypto';
import { hashText } from '../../support/hash.ts';
import type { JsonObject } from '../../transcripts/input/json.ts';
import { mapParts, withField } from './content.ts';

export function fingerprint(message: JsonObject): string {
  return hashText(JSON.stringify(message));
}

const digests = new WeakMap<object, JsonObject>();

function digestOf(data: unknown): unknown {
  if (!(data instanceof Uint8Array || data instanceof ArrayBuffer)) return data;
  const digest = digests.get(data) ?? { sha256: hash('sha256', data instanceof Uint8Array ? data : Buffer.from(data)) };
  digests.set(data, digest);
  return digest;
}

function withDigests(part: JsonObject): JsonObject {
  return withField(withField(part, 'data', digestOf(part.data)), 'image', digestOf(part.image));
}

/** As JSON, a Uint8Array is an entry for each byte, and every ArrayBuffer is `{}`. So bytes are hashed, once. */
export function fingerprintWithBytes(message: JsonObject): string {
  return fingerprint(withField(message, 'content', mapParts(message.content, withDigests)));
}
