import { formatBytes } from './format.ts';
import { tell } from './output.ts';
import { Progress } from './progress.ts';

let progress: Progress | undefined;

export function showDownload({ model, loaded, total }: { model: string; loaded: number; total: number }): void {
  // The size is not known before the weights begin to arrive.
  if (loaded === 0) return;
  if (loaded >= total) {
    progress?.end();
    progress = undefined;
    return;
  }
  if (!progress) tell(`Downloading the model ${model} (${formatBytes(total)}). This happens once.`);
  progress ??= new Progress('Downloading', formatBytes);
  progress.update(loaded, total);
}
