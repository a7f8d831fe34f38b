import * as Plot from '@observablehq/plot';
import { parseHTML } from 'linkedom';
import { latencies, type SpeedResults } from './results.ts';

/** Median time against size, as a standalone SVG. Its white ground keeps it readable on a dark page. */
export function plotSpeed(results: SpeedResults): string {
  const points = latencies(results.sizes);
  const channels = { x: 'size', y: 'median', z: 'system' };
  const times = points.map(({ median }) => median);
  const domain = [10 ** Math.floor(Math.log10(Math.min(...times))), 10 ** Math.ceil(Math.log10(Math.max(...times)))];
  const systems = [...new Set(points.map(({ system }) => system))];
  const svg = Plot.plot({
    document: parseHTML('<html></html>').document,
    width: 760,
    height: 420,
    marginTop: 36,
    marginRight: 210,
    marginBottom: 48,
    marginLeft: 56,
    ariaLabel: 'Median time for a query against the number of passages, on logarithmic axes',
    x: { type: 'log', label: 'Passages', ticks: results.sizes.map(({ size }) => size), tickFormat: ',', inset: 24 },
    y: { type: 'log', label: 'Median ms', domain, grid: true, tickFormat: ',' },
    color: { domain: systems, scheme: 'tableau10' },
    marks: [
      Plot.line(points, { ...channels, stroke: 'system', strokeWidth: 2, marker: 'circle' }),
      Plot.text(systems, {
        frameAnchor: 'top-right',
        textAnchor: 'start',
        dx: 16,
        text: (system: string, index: number) => `${'\n'.repeat(2 * index)}● ${system}`,
        fill: (system: string) => system,
      }),
    ],
  });
  svg.setAttribute('xmlns', 'http://www.w3.org/2000/svg');
  // Plot's style sheet lays it out in a page, which a file of its own does not need.
  svg.querySelector('style')?.remove();
  svg.setAttribute('style', 'color: #222; font-size: 13px; white-space: pre');
  svg.insertAdjacentHTML('afterbegin', '<rect width="100%" height="100%" fill="white"></rect>');
  return `${svg.outerHTML}\n`;
}
