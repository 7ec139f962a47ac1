import * as React from 'react';
import { failureText } from './connection.ts';
import { Live, modelChoices, useObserved, usePage } from './context.ts';
import { typingPauseMs, unsavedValues } from './draft.ts';
import { Observable } from './observable.ts';
import { CutExcerpt, Marked, Notice, OfferButton, Select } from './parts.tsx';
import type { TryResult, Where } from './wire.ts';

// Outside React, so that it outlasts closing Settings.
const sample = new Observable({ text: '', model: '', part: 'reasoning', context: '' });

const parts = [
  { id: 'reasoning', name: { en: 'Reasoning', zh: '思考' } },
  { id: 'finished', name: { en: 'A finished reply', zh: '已结束的回复' } },
  { id: 'answer', name: { en: 'Text before a call', zh: '调用前的文字' } },
  { id: 'arguments', name: { en: 'Tool arguments', zh: '工具参数' } },
];

/** Judges a pasted text again whenever it or the form changes. */
export function TryIt() {
  const { ask, draft, say } = usePage();
  const troubles = React.useContext(Live).troubles.join();
  const [state, asked] = [useObserved(draft), useObserved(sample)];
  const [trial, setTrial] = React.useState<TryResult>();
  const id = React.useId();

  React.useEffect(() => {
    if (!asked.text.trim()) return setTrial(undefined);
    let stale = false;
    const timer = window.setTimeout(async () => {
      const { part, ...written } = asked;
      const place = part === 'finished' ? ({ where: 'answer', finished: true } as const) : { where: part as Where };
      const result = await ask('try', { ...written, ...place, values: unsavedValues(state) }).catch((failure) => ({
        problem: failureText(failure),
      }));
      if (!stale) setTrial(result);
    }, typingPauseMs);
    return () => {
      stale = true;
      window.clearTimeout(timer);
    };
  }, [ask, asked, state, troubles]);

  const box = (key: 'text' | 'context') => ({
    className: 'rg-input',
    spellCheck: false,
    value: asked[key],
    onChange: (event: { target: { value: string } }) => sample.update({ [key]: event.target.value }),
  });
  const request = say({ en: 'Your message (optional)', zh: '你发的消息（可选）' });
  return (
    <section className="rg-section">
      <h3>
        <label htmlFor={id}>{say({ en: 'Try it', zh: '试一试' })}</label>
      </h3>
      <p className="rg-help" id={`${id}-help`}>
        {say({
          en: 'Paste what a model wrote to see what a new turn would do with it, under the settings above, saved or not.',
          zh: '粘贴模型写的一段内容，看看按上面的设置（无论是否已保存），新的回合会如何处理它。',
        })}
      </p>
      <textarea {...box('text')} id={id} aria-describedby={`${id}-help`} rows={4} />
      <div className="rg-line rg-wrap rg-start">
        <input {...box('context')} aria-label={request} placeholder={request} />
        <Select
          aria-label={say({ en: 'Model to try', zh: '要试的模型' })}
          value={asked.model}
          choices={[{ id: '', name: { en: 'Default model', zh: '默认模型' } }, ...modelChoices(state.saved?.models)]}
          choose={(model) => sample.update({ model })}
        />
        <Select
          aria-label={say({ en: 'Part of the reply', zh: '回复的哪一部分' })}
          value={asked.part}
          choices={parts}
          choose={(part) => sample.update({ part })}
        />
      </div>
      <div className="rg-entry" role="status" data-testid="trial">
        <Notice text={trial?.problem} />
        {trial?.verdict && <p>{say(trial.verdict)}</p>}
        {trial?.reason && (
          <p className="rg-reason">
            <Marked text={trial.reason} />
          </p>
        )}
        <CutExcerpt before={trial?.before} after={trial?.after} />
        {trial?.using && <p className="rg-help">{say(trial.using)}</p>}
      </div>
      <OfferButton key={Object.values(asked).join()} offer={trial?.offer} />
    </section>
  );
}
