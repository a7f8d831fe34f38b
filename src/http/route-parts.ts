import { Readable } from 'node:stream';
import type { MiddlewareHandler } from 'hono';
import { z } from 'zod';
import { idSchema, problemSchema, spaceNameSchema } from '../store/schemas.ts';
import { jsonBodyChecks, type MessagesSchema, messagesBodyChecks, optionalJsonBody } from './json-body.ts';

export const SPACE = '/v1/spaces/{space}';
export const SESSION = `${SPACE}/sessions/{id}` as const;

export const spaceParams = z.object({ space: spaceNameSchema });
export const sessionParams = spaceParams.extend({ id: idSchema });
export const summaryParams = sessionParams.extend({ summaryId: idSchema });

export const waitQuery = z.object({
  wait: z
    .stringbool()
    .optional()
    .describe('Reply only when this write and all earlier ones are searchable, or, for a delete, erased from disk.'),
});

type Json<Schema> = { content: { 'application/json': { schema: Schema } } };
type Described = { description: string };

export const problemResponses = {
  default: { description: 'An error.', content: { 'application/problem+json': { schema: problemSchema } } },
};

/** The parts of a route that takes a JSON body. */
export function takes<Schema extends z.ZodType, Request extends object>(
  schema: Schema,
  request: Request,
): { middleware: MiddlewareHandler[]; request: Request & { body: Json<Schema> & { required: true } } } {
  const body = { required: true as const, content: { 'application/json': { schema } } };
  return { middleware: jsonBodyChecks(schema), request: { ...request, body } };
}

/** The same for a body whose `messages` may be many. The route must get them with `messageBatches` or `withAllMessages`. */
export function takesMessages<Schema extends MessagesSchema, Request extends object>(
  schema: Schema,
  request: Request,
): ReturnType<typeof takes<Schema, Request>> {
  return { ...takes(schema, request), middleware: messagesBodyChecks(schema) };
}

/** The same for a body that may be left out. */
export function mayTake<Schema extends z.ZodType, Request extends object>(
  schema: Schema,
  request: Request,
): { middleware: MiddlewareHandler[]; request: Request & { body: Json<Schema> & { required: false } } } {
  const body = { required: false as const, content: { 'application/json': { schema } } };
  return { middleware: [optionalJsonBody], request: { ...request, body } };
}

export function gives<Schema extends z.ZodType>(
  schema: Schema,
  description: string,
): { responses: { 200: Json<Schema> & Described } & typeof problemResponses } {
  return { responses: { 200: { description, content: { 'application/json': { schema } } }, ...problemResponses } };
}

export const binary = { schema: { type: 'string', format: 'binary' } } as const;

/** A reply that streams a file. */
export function download(source: Readable, type: string): never {
  // Node's own default counts chunks where it means bytes, and would read far ahead of a slow client.
  const body = Readable.toWeb(source, { strategy: { highWaterMark: 4 } }) as ReadableStream;
  return new Response(body, { headers: { 'content-type': type, 'transfer-encoding': 'chunked' } }) as never;
}
