// Run as a process of its own: the instant upstream, or, given that one's address, the bare proxy.
import { createServer, type IncomingMessage, request, type ServerResponse } from 'node:http';
import type { AddressInfo } from 'node:net';
import { type FormatName, formats } from './formats.ts';

const [target] = process.argv.slice(2);

function answerAtOnce(incoming: IncomingMessage, outgoing: ServerResponse): void {
  const { 'x-format': format, 'x-reply': reply, 'x-prompt-tokens': tokens } = incoming.headers;
  incoming.resume().on('end', () => {
    outgoing.writeHead(200, { 'content-type': 'text/event-stream' });
    outgoing.end(formats[format as FormatName].stream(String(reply), Number(tokens)));
  });
}

function parseAndForward(incoming: IncomingMessage, outgoing: ServerResponse): void {
  const chunks: Buffer[] = [];
  incoming.on('data', (chunk) => chunks.push(chunk));
  incoming.on('end', () => {
    const body = Buffer.from(JSON.stringify(JSON.parse(Buffer.concat(chunks).toString())));
    const headers = { ...incoming.headers, 'content-length': body.length };
    request(`${target}${incoming.url}`, { method: 'POST', headers }, (response) =>
      response.pipe(outgoing.writeHead(Number(response.statusCode), response.headers)),
    ).end(body);
  });
}

const server = createServer({ keepAliveTimeout: 0 }, target ? parseAndForward : answerAtOnce);
server.listen(0, '127.0.0.1', () => process.send?.(`http://127.0.0.1:${(server.address() as AddressInfo).port}`));
process.on('disconnect', () => process.exit());
