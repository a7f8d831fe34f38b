import type { Said } from './rollout-line.ts';

/** Copies lie a few lines apart. The limit keeps a long run of replies linear. */
const WINDOW = 16;

interface Utterance {
  text: string;
  position: number;
  copies: Set<Said['copy']>;
}

/** Pairs the copies of one message by position, since a person can say "continue" twice. */
export class Copies {
  private role?: string;
  private run: Utterance[] = [];

  endTurn(): void {
    this.run = [];
  }

  /** If this repeats an earlier line, the position of the one to leave out. An item wins over an event. */
  redundant(position: number, { role, copy }: Said, speech: string): number | undefined {
    if (role !== this.role) this.run = [];
    this.role = role;
    const text = speech.replace(/\s+/g, '');
    const open = this.run.filter(({ copies }) => !copies.has(copy));
    // An item can carry markup that its event leaves out.
    const twin =
      open.find((other) => other.text === text) ??
      open.slice(-1).find((other) => (copy === 'item' ? text.includes(other.text) : other.text.includes(text)));
    if (!twin) {
      this.run = [...this.run.slice(-WINDOW), { text, position, copies: new Set([copy]) }];
      return undefined;
    }
    twin.copies.add(copy);
    return copy === 'item' ? twin.position : position;
  }
}
