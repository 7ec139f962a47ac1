import * as React from 'react';
import { failureText } from './connection.ts';
import { usePage, usePoll } from './context.ts';
import { Counters } from './counters.tsx';
import { Form } from './form.tsx';
import { History } from './history.tsx';
import { ImportNotice } from './importnotice.tsx';
import { Notice } from './parts.tsx';
import type { Activity, Methods, Text } from './protocol.ts';
import { type ShownStatus, StatusCard } from './status.tsx';
import { TryIt } from './tryit.tsx';
import { words } from './words.ts';

/** Settings → Repeat Guard. */
export function Section() {
  const { say } = usePage();
  const { status, form, activity, problem, refresh } = useEngine();
  return (
    <div className="rg-page" data-testid="repeat-guard-page">
      <h2>{say(words.title)}</h2>
      <p className="rg-intro">{say(words.intro)}</p>
      <StatusCard status={status}>{activity && <Counters activity={activity} refresh={refresh} />}</StatusCard>
      <Notice text={problem ?? activity?.problem} />
      {form?.imported && <ImportNotice note={form.imported} schema={form.schema} />}
      {form && <Form schema={form.schema} onSaved={refresh} />}
      {form && <TryIt schema={form.schema} />}
      {form && activity && <History activity={activity} schema={form.schema} refresh={refresh} />}
    </div>
  );
}

interface EngineView {
  status: ShownStatus;
  form?: ReturnType<Methods['form']>;
  activity?: Activity;
  problem?: Text;
}

/** Keeps the page's data live. While the engine is away, the last data stays and the status says so. */
function useEngine() {
  const { ask, draft } = usePage();
  const [view, setView] = React.useState<EngineView>({ status: { state: 'loading', warnings: [] } });
  const form = React.useRef<EngineView['form']>(undefined);
  const latest = React.useRef(0);

  const refresh = React.useCallback(async () => {
    const round = ++latest.current;
    const show = (change: Partial<EngineView>) => {
      if (round === latest.current) setView((shown) => ({ ...shown, ...change }));
    };
    const status = await ask('status', {}).catch(
      (failure): ShownStatus => ({ state: 'unreachable', reason: failureText(failure), warnings: [] }),
    );
    show({ status });
    if (!['guarding', 'observing', 'off'].includes(status.state)) return show({ problem: undefined });
    try {
      const [loaded, activity] = await Promise.all([
        form.current ?? ask('form', {}),
        ask('activity', {}),
        draft.load(),
      ]);
      form.current = loaded;
      show({ form: loaded, activity, problem: undefined });
    } catch (failure) {
      show({ problem: failureText(failure) });
    }
  }, [ask, draft]);

  usePoll(refresh);
  return { ...view, refresh };
}
