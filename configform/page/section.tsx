import * as React from 'react';
import { lastDays } from './chart.tsx';
import { askStatus, engineAnswers, failureText, type Status } from './connection.ts';
import { Live, type PageContext, useObserved, usePage } from './context.ts';
import { Form } from './form.tsx';
import { History } from './history.tsx';
import { ImportNotice } from './importnotice.tsx';
import { Feed } from './observable.ts';
import { Notice, productName } from './parts.tsx';
import { PastSessions } from './pastsessions.tsx';
import type { Schema } from './schema.ts';
import { StatusCard } from './status.tsx';
import { TryIt } from './tryit.tsx';
import type { Activity, FormResult, Text } from './wire.ts';

/** Settings → Repeat Guard. */
export function Section() {
  const page = usePage();
  const feed = React.useMemo(() => settingsFeed(page), [page]);
  const view = useObserved(feed);
  const { status, form, activity, problem } = view;
  const schema = form?.schema as Schema | undefined;
  const circumstances = JSON.stringify([status?.state, status?.warnings, activity?.problem]);
  return (
    <Live.Provider value={{ tick: view, circumstances, refresh: feed.refresh }}>
      <div className="rg rg-page" data-testid="repeat-guard-page">
        <h2>{page.say(productName)}</h2>
        <p className="rg-intro">
          {page.say({
            en: 'Cuts reasoning loops and spinning tool calls, and puts the agent back to work.',
            zh: '打断思考中的循环和原地打转的工具调用，让智能体继续完成任务。',
          })}
        </p>
        <StatusCard status={status} activity={activity} />
        <Notice text={problem ?? activity?.problem} />
        {schema && activity && (
          <>
            {form?.imported && <ImportNotice note={form.imported} schema={schema} />}
            <Form schema={schema} />
            <TryIt schema={schema} models={activity.byModel.map(({ id }) => id)} />
            <PastSessions />
            <History activity={activity} />
          </>
        )}
      </div>
    </Live.Provider>
  );
}

interface View {
  status?: Status;
  form?: FormResult;
  activity?: Activity;
  problem?: Text;
}

/** While the engine is away, the last data stays and the status says so. */
function settingsFeed({ ask, draft, language }: PageContext) {
  let form: FormResult | undefined;
  return new Feed<View>({}, async () => {
    const status = await askStatus(ask, { lang: language });
    if (!engineAnswers(status)) return { status, problem: undefined };
    try {
      if (!form) {
        form = await ask('form', {});
        draft.update({ schema: form.schema as Schema });
      }
      const [activity] = await Promise.all([ask('activity', { midnights: lastDays() }), draft.load()]);
      return { status, form, activity, problem: undefined };
    } catch (failure) {
      return { status, problem: failureText(failure) };
    }
  });
}
