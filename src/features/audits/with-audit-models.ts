import type { DownloadProgress } from '../../inference/model-files.ts';
import type { Settings } from '../../store/settings.ts';
import { configuredSummariser } from '../models/configured-summariser.ts';
import { localModels } from '../models/local-models.ts';
import type { AuditModels } from './audit-tools.ts';

/** The models without a data folder, for auditing files. Each loads when it is first used. */
export async function withAuditModels<Result>(
  settings: Settings,
  onDownload: (progress: DownloadProgress) => void,
  work: (models: AuditModels) => Promise<Result>,
): Promise<Result> {
  const models = localModels(settings, { onDownload });
  try {
    return await work({ ...models, summariser: await configuredSummariser(settings) });
  } finally {
    await models.close();
  }
}
