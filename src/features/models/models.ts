import type { Database } from '../../archive/database.ts';
import { modelCalls } from '../../archive/messages.ts';
import { hasManyMessages } from '../../archive/session-size.ts';
import { spaceForReading } from '../../archive/spaces.ts';
import type { SessionRow } from '../../archive/tables.ts';
import { findModel, listModels, type ModelInfo } from '../../context/models/catalogue.ts';
import { type Cost, costOf } from '../../context/models/cost.ts';
import type { CustomModel } from '../../context/models/custom-model.ts';
import { decodeCursor, encodeCursor } from '../../http/cursor.ts';
import { type Store, spaceForWriting } from '../../store/store.ts';
import { Problem } from '../../support/problem.ts';
import { deleteCustomModel, readCustomModels, writeCustomModel } from './queries.ts';
import type { ModelInput, ModelList, ModelListQuery } from './schemas.ts';

export function customModelsOf({ db }: Store, space: string): CustomModel[] {
  return readCustomModels(db, spaceForReading(db, space));
}

export function getModels(store: Store, space: string, { limit, cursor, search = '' }: ModelListQuery): ModelList {
  const wanted = search.trim().toLowerCase();
  const custom = customModelsOf(store, space);
  const all = listModels(custom).filter(({ id }) => id.toLowerCase().includes(wanted));
  const named = wanted ? findModel(wanted, custom) : undefined;
  if (named && !all.some(({ id }) => id === named.id)) all.unshift(named);
  const start = decodeCursor(cursor, 1)?.[0] ?? 0;
  const end = start + limit;
  return { models: all.slice(start, end), nextCursor: end < all.length ? encodeCursor([end]) : null };
}

export function getModel(store: Store, space: string, id: string): ModelInfo {
  const model = findModel(id, customModelsOf(store, space));
  if (!model) throw new Problem(404, `The model list has no "${id}". Add it with a PUT.`);
  return model;
}

export function putModel(store: Store, space: string, model: ModelInput): ModelInfo {
  const before = customModelsOf(store, space).find(({ id }) => id.toLowerCase() === model.id.toLowerCase());
  const { price = before?.price } = model;
  writeCustomModel(store.db, spaceForWriting(store, space), { ...model, price: price ?? undefined });
  return getModel(store, space, model.id);
}

export function removeModel({ db }: Store, space: string, id: string): void {
  if (!deleteCustomModel(db, spaceForReading(db, space), id)) {
    throw new Problem(404, `No model "${id}" was added to space "${space}". Built-in ones cannot be removed.`);
  }
}

/** The model that answered, unless the user has priced the one asked for: a local server answers with its file's name. */
export function billedModel(store: Store, space: string, asked?: string, answered?: string): string | undefined {
  const known = findModel(asked ?? '', customModelsOf(store, space));
  return known?.custom && known.price ? asked : (answered ?? asked);
}

export function costOfCalls(db: Database, { key, spaceKey }: SessionRow): Cost {
  const calls = modelCalls(db, key).flatMap(({ model, usage, createdAt }) =>
    usage ? { model, usage: JSON.parse(usage), at: createdAt } : [],
  );
  return costOf(calls, readCustomModels(db, spaceKey));
}

export function sessionCost({ jobs }: Store, session: SessionRow): Promise<Cost> {
  return jobs.run(costOfCalls, { isLarge: hasManyMessages(session) }, session);
}
