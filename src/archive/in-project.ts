import { type SQL, type SQLWrapper, sql } from 'drizzle-orm';

function asFolder(path: SQLWrapper | string): SQL {
  return sql`(rtrim(replace(${path}, '\\', '/'), '/') || '/')`;
}

/** Whether `project` is this path, a folder above it, or its last folder name. */
export function inProject(path: SQLWrapper | string, project: SQLWrapper | string): SQL {
  const [stored, folder] = [asFolder(path), asFolder(project)];
  return sql`(instr(${stored}, ${folder}) = 1 or substr(${stored}, -1 - length(${folder})) = '/' || ${folder})`;
}
