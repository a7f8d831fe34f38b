import { limits } from '../support/limits.ts';
import { Problem } from '../support/problem.ts';
import { endOfString } from '../transcripts/input/parse-json.ts';

function refuse(detail: string): never {
  throw new Problem(422, detail);
}

/** Holds JSON to the limits before it is parsed, because a few megabytes of brackets take gigabytes afterwards. */
export class JsonShape {
  readonly #enclosing: number[] = [];
  #items = 0;
  #values = 0;

  get depth(): number {
    return this.#enclosing.length;
  }

  /** Takes each character that is outside a string. */
  read(char: string | undefined): void {
    if (char === ']' || char === '}') this.#items = this.#enclosing.pop() ?? 0;
    if (char !== '[' && char !== '{' && char !== ',') return;
    if (char !== ',') {
      if (this.#enclosing.push(this.#items) > limits.jsonDepth)
        refuse(`JSON may nest ${limits.jsonDepth} levels deep.`);
      this.#items = 0;
    }
    if (++this.#items > limits.messagesPerRequest) {
      refuse(`A list may hold ${limits.messagesPerRequest} messages or other items. Append in parts, or use imports.`);
    }
    if (++this.#values > limits.jsonValues)
      refuse(`A body may hold ${limits.jsonValues} JSON values. Append in parts.`);
  }
}

export function checkJsonShape(json: string): void {
  const shape = new JsonShape();
  for (let at = 0; at < json.length; at++) {
    if (json[at] === '"') at = endOfString(json, at);
    else shape.read(json[at]);
  }
}
