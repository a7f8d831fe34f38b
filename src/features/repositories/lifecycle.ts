import { eq } from 'drizzle-orm';
import { z } from 'zod';
import { liesIn, projectTest } from '../../archive/in-project.ts';
import { deleteLink, foldersUp, listLinks, placeName, Repositories } from '../../archive/repositories.ts';
import { sessionsByKey } from '../../archive/sessions.ts';
import { findSpace } from '../../archive/spaces.ts';
import { type FolderLink, folderLinks, linkSources } from '../../archive/tables.ts';
import type { RecordType } from '../../lifecycle/export/records.ts';
import { type ForgetRules, type Plan, sessionsLosingMessages } from '../../lifecycle/forget/plan.ts';
import type { TableDeclaration } from '../../lifecycle/table-declaration.ts';
import { projectSchema } from '../../store/schemas.ts';
import { projectsOfSpace } from './repositories.ts';

const recordSchema = z.object({
  type: z.literal('folder-link'),
  project: projectSchema,
  partOf: projectSchema,
  source: z.enum(linkSources),
});

/** The folders whose links may decide the repository of these paths. */
function foldersDeciding(repositories: Repositories, paths: string[]): Set<string> {
  const places = new Set(paths.map(placeName));
  for (const place of places) places.add(repositories.stepFrom(place)?.partOf ?? place);
  return new Set([...places].flatMap((place) => [...foldersUp(place)]));
}

const linkRecord: RecordType<z.infer<typeof recordSchema>> = {
  schema: recordSchema,
  ofSelection({ db, spaceKey, sessionKeys, includes }) {
    const exported = sessionsByKey(db, [...sessionKeys]).flatMap(({ project }) => project ?? []);
    const needed = foldersDeciding(new Repositories(db, spaceKey), exported);
    return listLinks(db, spaceKey)
      .filter(({ folder }) => needed.has(folder) || includes(folder, []))
      .map(({ folder, partOf, source }) => ({ type: 'folder-link', project: folder, partOf, source }));
  },
  import({ project, partOf, source }, { db, spaceKey }): void {
    const link = { spaceKey: spaceKey(), folder: placeName(project), partOf: placeName(partOf), source };
    db.insert(folderLinks).values(link).onConflictDoNothing().run();
  },
};

/**
 * Deletes the links of the deleted folders and of emptied repositories, unless something stored still needs them, and
 * those read from a message that may be gone. The user's own go only with their project.
 */
function deleteLinks(plan: Plan): void {
  const { db, spaceKey, target, partOf } = plan;
  // The last step, or the request when it is repeated, finds the repository's folders by these links.
  if (!target && partOf?.target?.wholeRepository) return;
  const repositories = new Repositories(db, spaceKey);
  if (repositories.links.size === 0) return;
  const kept = projectsOfSpace(db, spaceKey);
  const losing = [plan, partOf ?? []]
    .flat()
    .flatMap(sessionsLosingMessages)
    .flatMap(({ session }) => session.project ?? []);
  const [needed, touched] = [foldersDeciding(repositories, kept), foldersDeciding(repositories, losing)];
  const inUse = new Set(kept.map((path) => repositories.of(path)));
  const project = target?.since === undefined && target?.until === undefined ? target?.project : undefined;
  const isInTarget = project && projectTest(repositories, project);
  const isGone = ({ folder, source }: FolderLink): boolean => {
    if (needed.has(folder)) return source === 'push' && touched.has(folder);
    if (isInTarget && (target?.wholeRepository ? isInTarget(folder) : liesIn(folder, project))) return true;
    return source !== 'user' && (touched.has(folder) || !inUse.has(repositories.of(folder)));
  };
  for (const link of listLinks(db, spaceKey).filter(isGone)) deleteLink(db, link);
}

const forgetLinks: ForgetRules = {
  afterDelete: deleteLinks,
  afterSpaceDelete(db, space): void {
    db.delete(folderLinks)
      .where(eq(folderLinks.spaceKey, Number(findSpace(db, space))))
      .run();
  },
};

export const repositoryTables: TableDeclaration[] = [
  { table: folderLinks, forget: forgetLinks, export: [linkRecord], replicate: true },
];
