import * as React from 'react';
import { lastDays } from './chart.tsx';
import { askStatus, engineAnswers, failureText, type Status, troublesOf } from './connection.ts';
import { Live, type PageContext, type SlotProps, useObserved, usePage } from './context.ts';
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
export function Section(slot: SlotProps) {
  const page = usePage();
  const feed = React.useMemo(() => settingsFeed(page), [page]);
  const view = useObserved(feed);
  const { status, form, activity, problem } = view;
  const schema = form?.schema as Schema | undefined;
  const unsaid = status?.warnings?.some(({ en }) => en === activity?.problem?.en) ? undefined : activity?.problem;
  return (
    <Live.Provider value={{ tick: view, troubles: troublesOf(status), refresh: feed.refresh }}>
      <div className="rg rg-stack rg-page" data-testid="repeat-guard-page">
        <h2>{page.say(productName)}</h2>
        <p className="rg-reason">
          {page.say({
            en: 'Cuts loops, stops tool calls that get nowhere, and continues stalls.',
            zh: '打断循环，制止原地打转的工具调用，半途停下时让模型继续。',
          })}
        </p>
        <StatusCard status={status} activity={activity} />
        <Notice text={problem ?? unsaid} />
        {schema && activity && (
          <>
            {form?.imported && <ImportNotice note={form.imported} schema={schema} />}
            <Form schema={schema} />
            <TryIt />
            <PastSessions />
            <History activity={activity} {...slot} />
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
