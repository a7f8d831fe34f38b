import { asObject, asString, isObject, type JsonObject } from '../../transcripts/input/json.ts';

/** Bytes that are decoded only as far as they are read. */
export interface Bytes {
  length: number;
  head(length: number): Buffer;
}

export interface Attachment {
  mediaType: string;
  /** Absent for a URL or a file id. */
  bytes?: Bytes;
  /** OpenAI's `detail`. */
  detail?: unknown;
}

const TYPES = /^(?:input_)?(image|audio|video|file|document|media)(?:[_-](?:url|data|id|file-id))?$/;

function fromBase64(base64: string): Bytes {
  return {
    length: Math.floor(base64.length * 0.75),
    head: (length) => Buffer.from(base64.slice(0, Math.ceil(length / 3) * 4), 'base64'),
  };
}

function fromBuffer(buffer: Buffer): Bytes {
  return { length: buffer.length, head: (length) => buffer.subarray(0, length) };
}

function read(data: unknown): Partial<Attachment> {
  if (data instanceof ArrayBuffer) return { bytes: fromBuffer(Buffer.from(data)) };
  if (data instanceof Uint8Array) return { bytes: fromBuffer(Buffer.from(data.buffer, data.byteOffset, data.length)) };
  const text = data instanceof URL ? data.href : asString(data);
  if (!text) return {};
  const [header, mediaType] = /^data:([^;,]*)[^,]*,/.exec(text.slice(0, 300)) ?? [];
  if (header) {
    const body = text.slice(header.length);
    return { mediaType, bytes: header.endsWith(';base64,') ? fromBase64(body) : fromBuffer(Buffer.from(body)) };
  }
  return /^([a-z][a-z\d+.-]{0,30}:|file-)/i.test(text) ? {} : { bytes: fromBase64(text) };
}

/** The image, recording or file in a part of any of the formats. */
export function attachmentOf(part: JsonObject): Attachment | undefined {
  const [type, kind] = TYPES.exec(String(part.type)) ?? [];
  if (!type) return undefined;
  // OpenAI nests the data under the part's type, Anthropic under `source`, and the AI SDK not at all.
  const nested = part[type];
  const holder = isObject(nested) && type !== 'image' ? nested : asObject(part.source ?? part);
  const { data, file_data, url, detail, mediaType, media_type } = holder;
  const found = read(data ?? file_data ?? url ?? nested);
  return {
    mediaType: (asString(found.mediaType) ?? asString(mediaType ?? media_type) ?? `${kind}/*`).toLowerCase(),
    bytes: found.bytes,
    detail: detail ?? asObject(asObject(part.providerOptions).openai).imageDetail,
  };
}
