import { asArray, asNumber, asString } from '../../input/json.ts';
import type { Entry } from '../agent-logs/passes.ts';

interface Node {
  position: number;
  parent?: Node;
  /** The nearest message above it. */
  previousMessage?: Node;
  isMessage: boolean;
  /** It names no parent, so it is as live as the entry before it. All of version 1 is like this. */
  isLoose: boolean;
}

/** The links between a session's entries. */
export class EntryTree {
  /** By a compaction's position, the position of the first entry that it keeps. */
  readonly firstKept = new Map<number, number>();
  private readonly nodes: Node[] = [];
  private readonly byId = new Map<unknown, Node>();

  add({ position, record }: Entry): void {
    const parent = record.parentId === null ? undefined : (this.byId.get(record.parentId) ?? this.nodes.at(-1));
    const node: Node = {
      position,
      parent,
      previousMessage: parent?.isMessage ? parent : parent?.previousMessage,
      isMessage: record.type === 'message',
      isLoose: record.parentId === undefined,
    };
    this.nodes.push(node);
    if (asString(record.id)) this.byId.set(record.id, node);
    if (record.type !== 'compaction') return;
    const tailStart = asArray(record.retainedTail).reduce<Node>((kept) => kept.previousMessage ?? kept, node);
    const named = this.byId.get(record.firstKeptEntryId)?.position ?? asNumber(record.firstKeptEntryIndex);
    this.firstKept.set(position, named ?? tailStart.position);
  }

  livePositions(): Set<number> {
    const live = new Set<number>();
    for (let node = this.nodes.at(-1); node; node = node.parent) live.add(node.position);
    for (const { position, parent, isLoose } of this.nodes) {
      if (isLoose && (!parent || live.has(parent.position))) live.add(position);
    }
    return live;
  }
}
