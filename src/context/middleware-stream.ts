import type { LanguageModelMiddleware } from 'ai';

export type StreamResult = Awaited<ReturnType<NonNullable<LanguageModelMiddleware['wrapStream']>>>;
export type StreamPart = StreamResult['stream'] extends ReadableStream<infer Part> ? Part : never;

interface StreamWatcher {
  /** An error that comes before any output and passes this test is thrown, like a refused request's. */
  isRefusal(error: unknown): boolean;
  onPart(part: StreamPart): void;
  /** The stream finished, broke or was cancelled. */
  onEnd(): void;
}

const BEFORE_OUTPUT = new Set<StreamPart['type']>(['stream-start', 'response-metadata', 'raw']);

/** Waits for the first output, as some servers refuse a prompt inside the stream. From there on, nothing is held back. */
export async function watchStream(result: StreamResult, watcher: StreamWatcher): Promise<StreamResult> {
  const reader = result.stream.getReader();
  const held: StreamPart[] = [];
  for (let next = await reader.read(); !next.done; next = await reader.read()) {
    const part = next.value;
    if (part.type === 'error' && watcher.isRefusal(part.error)) {
      // A branch of a teed stream is not cancelled until the other is, so this is not awaited.
      reader.cancel().catch(() => {});
      throw part.error;
    }
    held.push(part);
    if (!BEFORE_OUTPUT.has(part.type)) break;
  }

  const stream = new ReadableStream<StreamPart>({
    async pull(controller): Promise<void> {
      try {
        const part = held.shift() ?? (await reader.read()).value;
        if (part) watcher.onPart(part);
        if (!part || part.type === 'finish') watcher.onEnd();
        if (part) controller.enqueue(part);
        else controller.close();
      } catch (error) {
        watcher.onEnd();
        throw error;
      }
    },
    cancel(reason): Promise<void> {
      watcher.onEnd();
      return reader.cancel(reason);
    },
  });
  return { ...result, stream };
}
