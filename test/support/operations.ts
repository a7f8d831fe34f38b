/** Every operation of a service's OpenAPI document. */
export async function operationsOf(url: string) {
  const document = await (await fetch(`${url}/openapi.json`)).json();
  const operations = Object.entries(document.paths).flatMap(([path, methods]) =>
    Object.entries(methods).map(([method, operation]) => ({ path, method: method.toUpperCase(), ...operation })),
  );
  return { operations, components: document.components };
}
