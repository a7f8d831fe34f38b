import type { ReactNode } from 'react';
import { Markdown } from '../text/markdown.tsx';
import { Fold } from '../ui/fold.tsx';
import { type ApiDocument, type Body, type Field, fieldsOf, type Operation, typeOf } from './openapi.ts';

function Fields({ fields, api }: { fields: Field[]; api: ApiDocument }): ReactNode {
  return fields.map(({ name, schema, isRequired }) => {
    const inner = fieldsOf(schema, api);
    return (
      <div className="field" key={name}>
        <div className="meta">
          <code>{name}</code>
          <span>{typeOf(schema)}</span>
          {isRequired && <b>required</b>}
          {schema.default !== undefined && <span>default {JSON.stringify(schema.default)}</span>}
        </div>
        {schema.description && <Markdown text={schema.description} />}
        {inner.length > 0 && (
          <Fold label="Fields">
            <Fields fields={inner} api={api} />
          </Fold>
        )}
      </div>
    );
  });
}

function BodyView({ title, body, api }: { title: string; body: Body; api: ApiDocument }): ReactNode {
  return (
    <section>
      <h3 className="eyebrow">{title}</h3>
      {body.description && <Markdown text={body.description} />}
      {Object.entries(body.content ?? {}).map(([type, { schema = {} }], index) => (
        <Fold key={type} label={`${type}: ${typeOf(schema)}`} open={index === 0 && !type.includes('problem')}>
          <Fields fields={fieldsOf(schema, api)} api={api} />
        </Fold>
      ))}
    </section>
  );
}

export function OperationView({ operation, api }: { operation: Operation; api: ApiDocument }): ReactNode {
  const { description, parameters = [], requestBody, responses = {} } = operation;
  const fields = parameters.map((each) => ({
    name: each.in === 'query' ? `?${each.name}` : each.name,
    schema: { description: each.description, ...each.schema },
    isRequired: each.required,
  }));
  return (
    <div className="stack">
      {description && <Markdown text={description} />}
      {fields.length > 0 && (
        <section>
          <h3 className="eyebrow">Parameters</h3>
          <Fields fields={fields} api={api} />
        </section>
      )}
      {requestBody && <BodyView title="Body" body={requestBody} api={api} />}
      {Object.entries(responses).map(([status, body]) => (
        <BodyView key={status} title={status === 'default' ? 'Otherwise' : `Reply ${status}`} body={body} api={api} />
      ))}
    </div>
  );
}
