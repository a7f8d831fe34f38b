import type { Context, MiddlewareHandler } from 'hono';
import { bodyLimit } from 'hono/body-limit';
import { every } from 'hono/combine';
import { z } from 'zod';
import { limits } from '../support/limits.ts';
import { messageOf, Problem } from '../support/problem.ts';
import { inSlices, mapInSlices } from '../support/time-slices.ts';
import { checkJsonShape } from './check-json-shape.ts';
import { invalidRequest } from './problems.ts';
import { splitMessages } from './split-messages.ts';

declare module 'hono' {
  interface ContextVariableMap {
    /** Set by a middleware that must see a JSON body before the route does. */
    onJsonBody?: (body: unknown) => Promise<void>;
    /** Parses and validates each batch of a long list of messages. */
    messageBatches?: Iterable<unknown[]>;
  }
}

const LARGE_BODY = 50_000;
const HUGE_BODY = 4 * 2 ** 20;
/** What `z.validate` does, which does not say what the fault is. */
const STOP_EARLY: z.core.ParseContextInternal<z.core.$ZodIssue> = { abortEarly: true };

function refuseSize(): never {
  throw new Problem(413, `A JSON body may hold ${limits.jsonBodyBytes / 2 ** 20} MB. Append in parts, or use imports.`);
}

function refuseBrokenBody(error: unknown): never {
  throw error instanceof Problem ? error : new Problem(400, 'The body broke off. Send it again.');
}

const limitChunkedBody = bodyLimit({ maxSize: limits.jsonBodyBytes, onError: refuseSize });

const limitSize: MiddlewareHandler = (c, next) => {
  // Hono's middleware opens the body as a web stream, which a request of known length can do without.
  const length = c.req.header('content-length');
  if (length === undefined) return limitChunkedBody(c, next).catch(refuseBrokenBody);
  return Number(length) > limits.jsonBodyBytes ? refuseSize() : next();
};

const limitShape: MiddlewareHandler = async (c, next) => {
  checkJsonShape(await c.req.text().catch(refuseBrokenBody));
  await next();
};

const checkType: MiddlewareHandler = async (c, next) => {
  if (!/^application\/([\w.-]+\+)?json\b/i.test(c.req.header('content-type') ?? '')) {
    throw new Problem(415, 'Send the body as JSON, with "Content-Type: application/json".');
  }
  await next();
};

function refuseSyntax(error: unknown): never {
  throw new Problem(400, `The body is not valid JSON: ${messageOf(error)}`);
}

/** Validation collects every fault, and a large body can hold enough of them to exhaust the stack or the heap. */
function parseToFirstFault<Value>(
  schema: z.ZodType<Value>,
  value: unknown,
  pathInBody = (path: PropertyKey[]): PropertyKey[] => path,
): Value {
  try {
    return schema.parse(value, STOP_EARLY);
  } catch (error) {
    if (error instanceof z.ZodError) {
      throw invalidRequest({ issues: error.issues.map((issue) => ({ ...issue, path: pathInBody(issue.path) })) });
    }
    // Some kinds of fault do not stop it.
    throw error instanceof RangeError ? new Problem(422, 'Too many items are invalid. Send one, to see why.') : error;
  }
}

function checkContent(schema?: z.ZodType): MiddlewareHandler {
  return async (c, next) => {
    const body: unknown = await c.req.json().catch(refuseSyntax);
    if (schema && (await c.req.text()).length > LARGE_BODY) parseToFirstFault(schema, body);
    await c.get('onJsonBody')?.(body);
    await next();
  };
}

/** Runs before validation on every route that takes JSON. */
export function jsonBodyChecks(schema?: z.ZodType): MiddlewareHandler[] {
  return [checkType, limitSize, limitShape, checkContent(schema)];
}

export type MessagesSchema = z.ZodType & { shape: { messages: z.ZodType<unknown[]> } };

function parseBatch(batch: Buffer): unknown[] {
  try {
    const messages: unknown[] = JSON.parse(`[${batch}]`);
    if (messages.length === 0) throw new Error('A list has a stray comma.');
    return messages;
  } catch (error) {
    refuseSyntax(error);
  }
}

function* parseBatches({ shape }: MessagesSchema, batches: Buffer[]): Generator<unknown[]> {
  let before = 0;
  const pathInBody = ([index, ...path]: PropertyKey[]): PropertyKey[] => ['messages', before + Number(index), ...path];
  for (const batch of batches) {
    const messages = parseToFirstFault(shape.messages, parseBatch(batch), pathInBody);
    before += messages.length;
    yield messages;
  }
}

/** A large body is copied as it arrives. `arrayBuffer` copies all of it at the end, and other requests would wait. */
async function readBytes({ req }: Context): Promise<Buffer> {
  const length = Number(req.header('content-length') ?? 0);
  if (length < HUGE_BODY) return Buffer.from(await req.arrayBuffer());
  const bytes = Buffer.allocUnsafe(length);
  let filled = 0;
  for await (const chunk of req.raw.body ?? []) {
    bytes.set(chunk, filled);
    filled += chunk.length;
  }
  return bytes.subarray(0, filled);
}

/** The checks for a body whose `messages` may be many. The route's validator sees only the first of them. */
export function messagesBodyChecks(schema: MessagesSchema): MiddlewareHandler[] {
  const split: MiddlewareHandler = async (c, next) => {
    const bytes = await readBytes(c).catch(refuseBrokenBody);
    const { start, batches } = await inSlices(splitMessages(bytes));
    // Hono keeps promises here, whatever its type says.
    c.req.bodyCache = { text: Promise.resolve(start) as never };
    if (batches.length > 0) c.set('messageBatches', { [Symbol.iterator]: () => parseBatches(schema, batches) });
    await next();
  };
  return [checkType, limitSize, split, checkContent(schema)];
}

/**
 * All messages of such a body, given the validated first ones. Each pass over them parses them again, so that they are never
 * in the heap together. The first pass throws at an invalid one: finish it before anything is stored.
 */
export function messageBatches<Message>(c: Context, { messages }: { messages: Message[] }): Iterable<Message[]> {
  return (c.get('messageBatches') as Iterable<Message[]> | undefined) ?? [messages];
}

/** For a route that needs them together. */
export async function withAllMessages<Body extends { messages: unknown[] }>(c: Context, body: Body): Promise<Body> {
  return { ...body, messages: (await mapInSlices(messageBatches(c, body), (batch) => batch)).flat() };
}

/** For a route that parses the body itself, from `c.req.text()`. */
export const limitJson: MiddlewareHandler = every(limitSize, limitShape);

const checkGivenBody = every(...jsonBodyChecks());

/** For a route whose body may be left out. */
export const optionalJsonBody: MiddlewareHandler = (c, next) => {
  if (Number(c.req.header('content-length')) > 0 || c.req.header('transfer-encoding')) return checkGivenBody(c, next);
  // The validator would take the type as a promise of JSON.
  c.req.raw.headers.delete('content-type');
  return next();
};
