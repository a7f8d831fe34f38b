export { type Context, type ContextOptions, createContext } from './create-context.ts';
export { ContextOverflowError, InvalidHistoryError, UnknownWindowError } from './errors.ts';
export type { FormatName } from './formats/format.ts';
export type { CustomModel } from './models/custom-model.ts';
export { type Overflow, readOverflow } from './overflow.ts';
export type { ContextSettings, SettingChanges } from './settings.ts';
export type { Dropped, Original, Pin, Summariser } from './summary/types.ts';
export type { Compaction, ContextRequest, ContextResult, ContextUsage } from './types.ts';
