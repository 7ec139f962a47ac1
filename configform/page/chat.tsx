// What shows in a conversation: a row under each turn in which the guard acted, and a line under the composer.
import * as React from 'react';
import { askStatus, engineAnswers, type Status, troublesOf } from './connection.ts';
import { Live, type SlotProps, useAction, useAnswer, useObserved, usePage } from './context.ts';
import { EntryView, useShowMore } from './entry.tsx';
import { Feed } from './observable.ts';
import { Button, Icon, Notice, productName } from './parts.tsx';
import { stateNames } from './status.tsx';
import type { SessionResult } from './wire.ts';

interface View extends Partial<SessionResult> {
  status?: Status;
}

// The indicator and all the rows of a session share one feed.
const feeds = new Map<string, Feed<View>>();

function useSessionFeed(session: string) {
  const { ask, language } = usePage();
  const key = `${language} ${session}`;
  const feed =
    feeds.get(key) ??
    new Feed<View>({}, async () => {
      const status = await askStatus(ask, { session, lang: language });
      const told = engineAnswers(status) && (await ask('session', { session }).catch(() => {}));
      return { status, ...(told && { summary: undefined, ...told }) };
    });
  feeds.set(key, feed);
  const view = useObserved(feed);
  return { ...view, live: { tick: view, troubles: troublesOf(view.status), refresh: feed.refresh } };
}

const offHere = { en: 'Off for this session', zh: '本会话已关闭' };

export function Indicator({ sessionId }: { sessionId: string }) {
  const { say } = usePage();
  const { status, summary } = useSessionFeed(sessionId);
  // dsh shows a lost connection itself.
  if (!status || status.state === 'unreachable') return null;
  const unusual = status.sessionOff ? offHere : status.state !== 'guarding' && stateNames[status.state];
  const said = unusual || summary;
  // A mode that the user chose for every session is no news in one where nothing has happened.
  if (!said || !(status.sessionOff || status.state === 'down' || summary)) return null;
  const text = say({ en: `${productName.en}: ${said.en}`, zh: `${productName.zh}：${said.zh}` });
  return (
    <div className="rg-line rg-help rg-indicator" data-testid="repeat-guard-indicator" role="status" title={text}>
      <Icon name="shield" />
      <span>{text}</span>
    </div>
  );
}

/** Before a session's first message dsh shows neither that line nor a command's reply, so this one stands in. */
export function BlankSessionIndicator({ sessionId, useSessions }: { sessionId: string } & SlotProps) {
  return useSessions?.(({ byId }) => byId[sessionId]?.blank) ? <Indicator sessionId={sessionId} /> : null;
}

export function TurnRow({ sessionId, turn: { turn } }: { sessionId: string; turn: { turn: number } }) {
  const { say } = usePage();
  const { turns, status, live } = useSessionFeed(sessionId);
  const [open, setOpen] = React.useState(false);
  const { summary, ended } = turns?.[turn] ?? {};
  if (!summary) return null;
  return (
    <details className="rg rg-turn" data-testid="turn-row" onToggle={(event) => setOpen(event.currentTarget.open)}>
      <summary data-ended={ended}>
        <Icon name="shield" />
        <span>{`${say(productName)} · ${say(summary)}`}</span>
        <Icon name="chevron" />
      </summary>
      <Live.Provider value={live}>
        {open && <TurnDetails session={sessionId} turn={turn} off={!!status?.sessionOff} />}
      </Live.Provider>
    </details>
  );
}

function TurnDetails({ session, turn, off }: { session: string; turn: number; off: boolean }) {
  const { ask, say } = usePage();
  const [limit, more] = useShowMore(1);
  const [problem, run] = useAction();
  const found = useAnswer('history', { session, turn, limit });
  if (!found) return null;
  return (
    <div className="rg-card rg-stack">
      <ol className="rg-entries">
        {found.entries.map((entry) => (
          <EntryView key={entry.id} entry={entry} inSession={session} />
        ))}
      </ol>
      <p className="rg-offer">
        <span role="status">{off && say({ en: `${offHere.en}. `, zh: `${offHere.zh}。` })}</span>
        <Button
          text={
            off ? { en: 'Turn it back on', zh: '重新开启' } : { en: 'Turn off for this session', zh: '在本会话中关闭' }
          }
          className="rg-link"
          act={() => run(ask('switch', { session, off: !off }))}
        />
      </p>
      {found.total > found.entries.length && <Button {...more} className="rg-link" />}
      <Notice text={problem} />
    </div>
  );
}
