export interface Size {
  width: number;
  height: number;
}

/** An image's tokens. Without a size, the most that an image takes. */
export type ImageRule = (size: Size | undefined, detail: unknown) => number;

function shrink({ width, height }: Size, factor: number): Size {
  const scale = (side: number): number => Math.max(1, Math.round(side * Math.min(1, factor)));
  return { width: scale(width), height: scale(height) };
}

function fitEdge(size: Size, edge: number): Size {
  return shrink(size, edge / Math.max(size.width, size.height));
}

function squares({ width, height }: Size, side: number): number {
  return Math.ceil(width / side) * Math.ceil(height / side);
}

/** OpenAI's older models: within 2,048 px, the short side within 768 px, in tiles of 512 px. */
export function tiles(base: number, perTile: number): ImageRule {
  return (size = { width: 2048, height: 768 }, detail) => {
    if (detail === 'low') return base;
    const fitted = fitEdge(size, 2048);
    return base + perTile * squares(shrink(fitted, 768 / Math.min(fitted.width, fitted.height)), 512);
  };
}

/** The patches of the image at the largest size that keeps within both limits. */
export function patches(side: number, limits: { edge: number; patches: number }, multiplier = 1): ImageRule {
  return (size) => {
    if (!size) return Math.ceil(limits.patches * multiplier);
    let edge = Math.min(limits.edge, Math.max(size.width, size.height));
    while (squares(fitEdge(size, edge), side) > limits.patches) edge--;
    return Math.ceil(squares(fitEdge(size, edge), side) * multiplier);
  };
}

/** GPT-5.2 and later, where `detail` chooses the limits. */
export function patchesByDetail(auto: 'high' | 'original'): ImageRule {
  const rules = new Map<unknown, ImageRule>([
    ['low', patches(32, { edge: 512, patches: 256 }, 1.2)],
    ['high', patches(32, { edge: 2048, patches: 2500 }, 1.2)],
    ['original', patches(32, { edge: 6000, patches: 10_000 }, 1.2)],
  ]);
  return (size, detail) => ((rules.get(detail) ?? rules.get(auto)) as ImageRule)(size, detail);
}

/** Gemini before 3. It scales an image to within 3,072 px, which is at most 16 tiles of 768 px. */
export const geminiTiles: ImageRule = (size) => {
  if (!size) return 16 * 258;
  if (Math.max(size.width, size.height) <= 384) return 258;
  return 258 * Math.min(16, squares(size, Math.floor(Math.min(size.width, size.height) / 1.5)));
};
