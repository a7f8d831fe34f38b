import { setImmediate } from 'node:timers/promises';
import { getTableColumns, getTableName } from 'drizzle-orm';
import type { Database } from '../../archive/database.ts';
import type { MaskPolicy } from './policy.ts';

/** Other requests are served between pages. */
const PAGE_CHARACTERS = 2 ** 17;

/** A cell as the value that it holds, so that JSON stays valid and its field names count. */
function rewriteCell(cell: string, rewrite: (value: unknown) => unknown): string {
  let value: unknown;
  try {
    value = /^["[{]/.test(cell) ? JSON.parse(cell) : undefined;
  } catch {
    // It is text that starts like JSON.
  }
  if (value === undefined) return String(rewrite(cell));
  const rewritten = rewrite(value);
  if (rewritten === value) return cell;
  // JSON that a person laid out is their text.
  return JSON.stringify(value) === cell ? JSON.stringify(rewritten) : String(rewrite(cell));
}

/** The text columns of one table that may hold a credential. */
export class StoredTexts {
  readonly name: string;
  readonly #db: Database;
  readonly #columns: string[];

  constructor(db: Database, { table, mask }: MaskPolicy) {
    this.#db = db;
    this.name = getTableName(table);
    this.#columns = Object.values(getTableColumns(table))
      .filter((column) => column.getSQLType() === 'text' && mask !== 'never' && !mask?.keep?.includes(column))
      // Rows refer to one another by these.
      .filter(({ name }) => !/(?:^|_)(?:id|hash)$/.test(name))
      .map(({ name }) => `"${name}"`);
  }

  /** The ids of the rows that `rewrite` would change. */
  async find(rewrite: (value: unknown) => unknown): Promise<number[]> {
    if (this.#columns.length === 0) return [];
    const page = this.#db.$client
      .prepare<[number], [number, ...(string | null)[]]>(
        `select rowid, ${this.#columns} from "${this.name}" where rowid > ? order by rowid`,
      )
      .raw();
    const found: number[] = [];
    for (let last = -1, size = Infinity; size >= PAGE_CHARACTERS; await setImmediate()) {
      size = 0;
      for (const [rowid, ...cells] of page.iterate(last)) {
        last = rowid;
        if (cells.filter((cell) => cell && rewriteCell(cell, rewrite) !== cell).length > 0) found.push(rowid);
        size += cells.reduce((sum, cell) => sum + (cell?.length ?? 0), 0);
        if (size >= PAGE_CHARACTERS) break;
      }
    }
    return found;
  }

  /** Reads the rows again, since they may have changed after they were found. */
  update(rowids: number[], rewrite: (value: unknown) => unknown): void {
    for (const column of rowids.length > 0 ? this.#columns : []) {
      const read = this.#db.$client.prepare<[number], string>(`select ${column} from "${this.name}" where rowid = ?`);
      const write = this.#db.$client.prepare(`update "${this.name}" set ${column} = ? where rowid = ?`);
      for (const rowid of rowids) {
        const cell = read.pluck().get(rowid);
        const rewritten = cell && rewriteCell(cell, rewrite);
        if (rewritten !== cell) write.run(rewritten, rowid);
      }
    }
  }
}
