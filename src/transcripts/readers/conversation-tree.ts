export interface TreeNode {
  id: string;
  parentId?: string;
  /** ISO 8601. */
  createdAt?: string;
}

function newestLeaf<Node extends TreeNode>(nodes: Node[], children: Map<string | undefined, Node[]>): Node | undefined {
  let newest: Node | undefined;
  for (const node of nodes) {
    if (!children.has(node.id) && (node.createdAt ?? '') >= (newest?.createdAt ?? '')) newest = node;
  }
  return newest ?? nodes.at(-1);
}

/**
 * Every node once, each abandoned branch before the branch that replaced it.
 * The live branch ends at `leafId`, or else at the newest leaf. Ids must be unique.
 */
export function* walkTree<Node extends TreeNode>(
  nodes: Node[],
  leafId?: string,
): Generator<[Node, superseded: boolean]> {
  const byId = new Map<string | undefined, Node>(nodes.map((node) => [node.id, node]));
  const children = new Map<string | undefined, Node[]>();
  for (const node of nodes) {
    const parentId = byId.get(node.parentId)?.id;
    const siblings = children.get(parentId) ?? [];
    if (siblings.push(node) === 1) children.set(parentId, siblings);
  }

  const live = new Set<Node>();
  const positions = new Map(nodes.map((node, index) => [node, index]));
  let node = byId.get(leafId) ?? newestLeaf(nodes, children);
  while (node && !live.has(node)) {
    live.add(node);
    // A parent that is missing from the export must not cut off all that came before it.
    const previous = node.parentId === undefined ? undefined : nodes[(positions.get(node) ?? 0) - 1];
    node = byId.get(node.parentId) ?? previous;
  }

  const seen = new Set<Node>(live);
  function* abandoned(roots: Node[]): Generator<[Node, boolean]> {
    const stack = roots.toReversed();
    for (let next = stack.pop(); next; next = stack.pop()) {
      if (seen.has(next)) continue;
      seen.add(next);
      yield [next, true];
      for (const child of children.get(next.id)?.toReversed() ?? []) stack.push(child);
    }
  }
  yield* abandoned(children.get(undefined) ?? []);
  for (const step of [...live].reverse()) {
    yield [step, false];
    yield* abandoned(children.get(step.id) ?? []);
  }
  yield* abandoned(nodes);
}
