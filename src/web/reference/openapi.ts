// The parts of OpenAPI 3.1 that the service's document uses.

export interface Schema {
  $ref?: string;
  type?: string | string[];
  description?: string;
  default?: unknown;
  enum?: unknown[];
  items?: Schema;
  properties?: Record<string, Schema>;
  required?: string[];
  anyOf?: Schema[];
  oneOf?: Schema[];
  allOf?: Schema[];
}

export interface Body {
  description?: string;
  content?: Record<string, { schema?: Schema }>;
}

export interface Operation {
  summary?: string;
  description?: string;
  parameters?: { name: string; in: string; required?: boolean; description?: string; schema?: Schema }[];
  requestBody?: Body;
  responses?: Record<string, Body>;
}

export interface ApiDocument {
  paths: Record<string, Record<string, Operation>>;
  components: { schemas: Record<string, Schema> };
}

export interface Field {
  name: string;
  schema: Schema;
  isRequired?: boolean;
}

const nameOf = ($ref: string): string => $ref.slice($ref.lastIndexOf('/') + 1);
const variantsOf = (schema: Schema): Schema[] => schema.anyOf ?? schema.oneOf ?? schema.allOf ?? [];

export function typeOf(schema: Schema): string {
  if (schema.$ref) return nameOf(schema.$ref);
  if (schema.enum) return schema.enum.map((value) => JSON.stringify(value)).join(' | ');
  if (schema.items) return `list of ${typeOf(schema.items)}`;
  if (variantsOf(schema).length > 0) return variantsOf(schema).map(typeOf).join(' | ');
  return [schema.type ?? 'any'].flat().join(' | ');
}

/** The fields of an object, of a list's items, or of a union's members. */
export function fieldsOf(schema: Schema, api: ApiDocument): Field[] {
  const inner = schema.$ref ? api.components.schemas[nameOf(schema.$ref)] : schema.items;
  if (inner) return fieldsOf(inner, api);
  const own = Object.entries(schema.properties ?? {}).map(([name, field]) => ({
    name,
    schema: field,
    isRequired: schema.required?.includes(name),
  }));
  const others = variantsOf(schema).flatMap((variant) => fieldsOf(variant, api));
  return [...new Map([...own, ...others].map((field) => [field.name, field])).values()];
}
