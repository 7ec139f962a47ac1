import * as React from 'react';
import { usePage, usePoll } from './context.ts';
import { words } from './words.ts';

/** What dsh gives every slot inside a conversation. */
interface SessionProps {
  sessionId: string;
  useSession<T>(select: (session: { running?: boolean }) => T): T;
}

/** One quiet line under the composer, since newer versions of dsh hide the resume notice in the chat. */
export function Indicator({ sessionId, useSession }: SessionProps) {
  const { ask, say } = usePage();
  const [cuts, setCuts] = React.useState({ session: '', count: 0, summary: '' });
  const load = React.useCallback(
    () =>
      ask('session', { session: sessionId }).then(
        (found) => setCuts({ ...found, session: sessionId }),
        () => {}, // the settings page says why the engine does not answer
      ),
    [ask, sessionId],
  );
  // Cuts happen only during a turn, so an idle conversation asks nothing.
  const running = useSession((session) => session.running !== false);
  usePoll(load, running);

  if (cuts.session !== sessionId || cuts.count === 0) return null;
  const text = [say(words.sessionCuts(cuts.count)), cuts.summary].filter(Boolean).join(' · ');
  return (
    <div className="rg-indicator" data-testid="repeat-guard-indicator" role="status" title={text}>
      {text}
    </div>
  );
}
