import type { Logger } from 'pino';
import { runningWorkers, type WorkerLost, workerLosses } from '../../support/worker-child.ts';
import type { LocalModels } from '../models/local-models.ts';

const REMEMBER = { losses: 5, ms: 15 * 60_000 };

/** What is wrong with the workers and the models, and which workers were lost lately. */
export class WorkerHealth {
  readonly #models: LocalModels;
  readonly #log: Logger;
  #losses: { message: string; at: Date }[] = [];
  readonly #onLost = ({ message }: WorkerLost): void => {
    this.#log.warn(`${message} A new one takes its place.`);
    this.#losses = [...this.#losses, { message, at: new Date() }].slice(-REMEMBER.losses);
  };

  constructor(models: LocalModels, log: Logger) {
    this.#models = models;
    this.#log = log;
    workerLosses.on('lost', this.#onLost);
  }

  warnings(): string[] {
    const { embedder, reranker, entailer } = this.#models;
    const troubles = [...runningWorkers, embedder, reranker, entailer].flatMap((part) => part?.trouble ?? []);
    const losses = this.#losses.filter(({ at }) => Date.now() - at.getTime() < REMEMBER.ms);
    return [...troubles, ...losses.map(({ message, at }) => `${message} It was replaced at ${at.toISOString()}.`)];
  }

  close(): void {
    workerLosses.off('lost', this.#onLost);
  }
}
