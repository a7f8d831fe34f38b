const turns = [
  ['user', 'We need to move the invoice export off the nightly cron job. It timed out twice last week.'],
  ['assistant', 'The export loads every invoice into memory. I suggest a queue that handles them in batches.'],
  ['user', 'Agreed, use a queue. Never write customer email addresses to the logs.'],
  ['assistant', 'We decided to use the `jobs` table in Postgres as the queue, because it needs no new server.'],
  ['user', 'Each batch should hold 500 invoices. Retry a failed batch 3 times, then alert the billing channel.'],
  ['assistant', 'I added the worker in `src/export/worker.ts`. It claims a batch with `SKIP LOCKED`.'],
  ['user', 'Do not remove the cron job until finance has signed off on the totals.'],
  ['assistant', 'Understood. A full export now takes 4 minutes on staging. The rounding test for yen still fails.'],
  ['user', 'Good. Look at the rounding next.'],
  [
    'assistant',
    'Yen has no minor unit, so dividing by 100 is wrong for it. I will read the exponent from the currency.',
  ],
];

export const sample = {
  title: 'Move the invoice export to a queue',
  project: '/work/ledger',
  gitBranch: 'export-queue',
  messages: turns.map(([role, content], index) => ({
    id: `m${index}`,
    role,
    content,
    createdAt: new Date(Date.UTC(2026, 2, 10, 9, 4 * index)).toISOString(),
  })),
};

/** It changes a number, invents a deployment, and drops both of the user's rules. */
export const sampleSummary = {
  id: 'first',
  lastMessageId: 'm7',
  text: `## Goal

Move the invoice export off the nightly cron job. It timed out twice last week.

## Decisions

- Use the \`jobs\` table in Postgres as the queue, because it needs no new server.
- Each batch should hold 500 invoices.
- Retry a failed batch 5 times, then alert the billing channel.

## Progress

- Added the worker in \`src/export/worker.ts\`.
- A full export now takes 4 minutes on staging.
- The worker was deployed to the Frankfurt cluster.
- The rounding test for yen still fails.
`,
};
