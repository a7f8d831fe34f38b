import { asString } from '../../input/json.ts';
import type { Entry } from '../agent-logs/passes.ts';

/** A `prompt` opens a turn, a `step` carries it on, and a `link` only passes the chain along. */
export type LineKind = 'prompt' | 'step' | 'link';

interface Line {
  position: number;
  parent?: Line;
  /** The nearest prompt or step at or above it. */
  anchor?: Line;
  /** The prompts that followed the same anchor, this one included. */
  rivals?: Line[];
}

/**
 * Finds what a rewind or an edit left behind. Parallel tool calls fork the tree too, so a fork only counts
 * where two prompts compete for one place.
 */
export class LineTree {
  private readonly lines: Line[] = [];
  private readonly byUuid = new Map<string, Line>();
  private readonly prompts = new Map<Line | string, Line[]>();
  private previous?: Line;
  private leaf?: Line;

  positionOf(uuid: unknown): number | undefined {
    return this.byUuid.get(asString(uuid) ?? '')?.position;
  }

  /** Lines that follow a compaction can hang from any old line, which is no rewind. */
  forgetRivals(): void {
    this.prompts.clear();
  }

  add({ position, record }: Entry, kind: LineKind): void {
    const uuid = asString(record.uuid);
    const isRoot = record.parentUuid === null && record.subtype !== 'compact_boundary';
    const named = this.byUuid.get(asString(record.parentUuid ?? record.logicalParentUuid) ?? '');
    const parent = isRoot ? undefined : (named ?? this.previous);
    const line: Line = { position, parent };
    line.anchor = kind === 'link' ? parent?.anchor : line;
    if (kind === 'prompt' && (named || isRoot)) {
      const place = parent?.anchor ?? asString(record.sessionId) ?? '';
      line.rivals = this.prompts.get(place) ?? [];
      line.rivals.push(line);
      this.prompts.set(place, line.rivals);
    }
    this.lines.push(line);
    if (kind !== 'link') this.leaf = line;
    if (uuid === undefined) return;
    this.byUuid.set(uuid, line);
    this.previous = line;
  }

  supersededPositions(): Set<number> {
    const winners = new Map<Line[], Line>();
    for (let line = this.leaf; line; line = line.parent) if (line.rivals) winners.set(line.rivals, line);
    const superseded = new Set<number>();
    for (const line of this.lines) {
      const lost = line.rivals && (winners.get(line.rivals) ?? line.rivals.at(-1)) !== line;
      if (lost || (line.parent && superseded.has(line.parent.position))) superseded.add(line.position);
    }
    return superseded;
  }
}
