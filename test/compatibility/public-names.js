import { execFileSync } from 'node:child_process';
import { fileURLToPath } from 'node:url';

const MAIN = fileURLToPath(new URL('../../dist/cli/main.js', import.meta.url));

/** Each command and flag, as the help lists them. */
function commandNames(path = []) {
  const help = execFileSync(process.execPath, [MAIN, ...path, '--help'], { encoding: 'utf8' });
  const listed = (text, pattern) =>
    [...text.matchAll(pattern)].map(([, name]) => name).filter((name) => !/help$/.test(name));
  const command = ['threadkeep', ...path].join(' ');
  return [
    [command, listed(help, /^ {2}(?:-\w, )?(--[\w-]+)/gm)],
    ...listed(help.split('\nCommands:')[1]?.split('\n\n')[0] ?? '', /^ {2}([a-z][\w-]*)/gm).flatMap((name) =>
      commandNames([...path, name]),
    ),
  ];
}

/** What outside programs can name, in groups: exports, operations with their parameters, fields, commands with their flags. */
export async function publicNames(url) {
  const client = await import('threadkeep/client');
  const { paths, components } = await (await fetch(`${url}/openapi.json`)).json();
  const operations = Object.entries(paths).flatMap(([path, methods]) =>
    Object.entries(methods).map(([method, { operationId, parameters = [] }]) => [
      `${method.toUpperCase()} ${path}`,
      [operationId, ...parameters.filter((parameter) => parameter.in !== 'path').map(({ name }) => name)],
    ]),
  );
  return Object.fromEntries([
    ['threadkeep/client', Object.keys(client)],
    ['threadkeep/context', Object.keys(await import('threadkeep/context'))],
    ['Client', Object.keys(client.createClient({ url })).sort()],
    ...operations,
    ...Object.entries(components.schemas).map(([name, { properties = {} }]) => [
      `schema ${name}`,
      Object.keys(properties),
    ]),
    ...commandNames(),
  ]);
}
