import * as React from 'react';
import { failureText } from './connection.ts';
import { formatNumber, Live, useObserved, usePage } from './context.ts';
import { typingPauseMs, unsavedValues } from './draft.ts';
import { Observable } from './observable.ts';
import { CutExcerpt, Notice, Select } from './parts.tsx';
import { labelOf, type Schema } from './schema.ts';
import type { TryParams, TryResult, Where } from './wire.ts';

// Outside React, so that it outlasts closing Settings.
const sample = new Observable<Omit<TryParams, 'values'>>({ text: '', model: '', where: 'reasoning', context: '' });

const parts = [
  { id: 'reasoning', name: { en: 'Reasoning', zh: '思考' } },
  { id: 'answer', name: { en: 'Answer', zh: '回答' } },
  { id: 'arguments', name: { en: 'Tool arguments', zh: '工具参数' } },
];

/** Judges a pasted text again whenever it or the form changes. */
export function TryIt({ schema, models }: { schema: Schema; models: string[] }) {
  const { ask, draft, say } = usePage();
  const { circumstances } = React.useContext(Live);
  const [state, asked] = [useObserved(draft), useObserved(sample)];
  const [trial, setTrial] = React.useState<TryResult>();
  const id = React.useId();

  React.useEffect(() => {
    if (!asked.text.trim()) return setTrial(undefined);
    let stale = false;
    const timer = window.setTimeout(async () => {
      const result = await ask('try', { ...asked, values: unsavedValues(state) }).catch((failure) => ({
        problem: failureText(failure),
      }));
      if (!stale) setTrial(result);
    }, typingPauseMs);
    return () => {
      stale = true;
      window.clearTimeout(timer);
    };
  }, [ask, asked, state, circumstances]);

  const box = (key: 'text' | 'model' | 'context') => ({
    className: 'rg-input',
    spellCheck: false,
    value: asked[key],
    onChange: (event: { target: { value: string } }) => sample.update({ [key]: event.target.value }),
  });
  const named = (name: string) => ({ 'aria-label': name, placeholder: name });
  return (
    <section className="rg-section">
      <h3>
        <label htmlFor={id}>{say({ en: 'Try it', zh: '试一试' })}</label>
      </h3>
      <p className="rg-help" id={`${id}-help`}>
        {say({
          en: 'Paste what a model wrote to see where the settings above, saved or not, would cut it.',
          zh: '粘贴模型写的一段内容，看看按上面的设置（无论是否已保存）会在哪里打断。',
        })}
      </p>
      <textarea {...box('text')} id={id} aria-describedby={`${id}-help`} rows={4} />
      <div className="rg-filters">
        <input {...box('context')} {...named(say({ en: 'Your message (optional)', zh: '你发的消息（可选）' }))} />
        <input
          {...box('model')}
          {...named(say({ en: 'Model (optional)', zh: '模型（可选）' }))}
          list={`${id}-models`}
        />
        <Select
          aria-label={say({ en: 'Part of the reply', zh: '回复的哪一部分' })}
          value={asked.where}
          choices={parts}
          choose={(where) => sample.update({ where: where as Where })}
        />
      </div>
      <datalist id={`${id}-models`}>
        {models.map((model) => (
          <option key={model} value={model} />
        ))}
      </datalist>
      <div className="rg-entry" role="status" data-testid="trial">
        {trial && <Verdict trial={trial} schema={schema} />}
      </div>
    </section>
  );
}

function Verdict({ trial: { problem, errors, cut, spared }, schema }: { trial: TryResult; schema: Schema }) {
  const { say } = usePage();
  const [path, fault] = Object.entries(errors ?? {})[0] ?? [];
  if (problem) return <Notice text={problem} />;
  if (path && fault) {
    const label = labelOf(schema, path);
    return <Notice text={{ en: `${label.en}: ${fault.en}`, zh: `${label.zh}：${fault.zh}` }} />;
  }
  if (!cut) return <p>{say({ en: 'This would not be cut.', zh: '这段内容不会被打断。' })}</p>;
  const [at, keep] = [cut.at, cut.keep].map(formatNumber);
  return (
    <>
      <p>
        {say(
          spared ?? {
            en: `Cut at character ${at}, keeping the first ${keep}.`,
            zh: `会在第 ${at} 个字符处打断，保留前 ${keep} 个字符。`,
          },
        )}
      </p>
      <p className="rg-reason">{say(cut.reason)}</p>
      <CutExcerpt before={cut.before} after={cut.after} />
    </>
  );
}
