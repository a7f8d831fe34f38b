import type { ReactNode } from 'react';
import { groupBy } from '../../support/group-by.ts';
import { NO_MATCH, useSessions } from '../sessions/session-list.tsx';
import { SessionRow } from '../sessions/session-row.tsx';
import { SessionFilters } from '../sessions/sessions-page.tsx';
import { useAddress } from '../shell/address.ts';
import { day } from '../ui/format.ts';
import { Loaded, ShowMore } from '../ui/loaded.tsx';
import { Empty } from '../ui/page.tsx';

/** A project's sessions as digests, under the day of their last message. */
export function SessionTimeline({ project }: { project: string }): ReactNode {
  const { q, branch, since, until } = useAddress().params;
  const sessions = useSessions({ project, q, branch, since, until });
  return (
    <>
      <SessionFilters />
      <Loaded query={sessions}>
        {(all) =>
          all.length === 0 ? (
            q || branch || since || until ? (
              NO_MATCH
            ) : (
              <Empty title="No session is in this project">Choose one under Projects.</Empty>
            )
          ) : (
            [...groupBy(all, ({ updatedAt }) => day(updatedAt))].map(([date, ofDay]) => (
              <section className="stack tight" key={date} aria-label={date}>
                <h2 className="eyebrow day">{date}</h2>
                <ul className="rows">
                  {ofDay.map((session) => (
                    <SessionRow key={session.id} session={session} project={project} />
                  ))}
                </ul>
              </section>
            ))
          )
        }
      </Loaded>
      <ShowMore query={sessions} />
    </>
  );
}
