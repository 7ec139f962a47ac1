import * as React from 'react';
import { failureText } from './connection.ts';
import { usePage } from './context.ts';
import { unsavedValues } from './draft.ts';
import { CutExcerpt, Notice } from './parts.tsx';
import type { Schema, Trial } from './protocol.ts';
import { words } from './words.ts';

const typingPauseMs = 250;

/** Judges pasted reasoning again whenever it or the form changes. */
export function TryIt({ schema }: { schema: Schema }) {
  const { ask, draft, say } = usePage();
  const state = React.useSyncExternalStore(draft.subscribe, draft.snapshot);
  const [text, setText] = React.useState('');
  const [trial, setTrial] = React.useState<Trial>();
  const id = React.useId();

  React.useEffect(() => {
    if (!text.trim()) return setTrial(undefined);
    let stale = false;
    const timer = window.setTimeout(async () => {
      const result = await ask('try', { text, values: unsavedValues(state) }).catch((failure) => ({
        problem: failureText(failure),
      }));
      if (!stale) setTrial(result);
    }, typingPauseMs);
    return () => {
      stale = true;
      window.clearTimeout(timer);
    };
  }, [ask, text, state]);

  return (
    <section className="rg-section">
      <h3>
        <label htmlFor={id}>{say(words.tryIt)}</label>
      </h3>
      <p className="rg-help" id={`${id}-help`}>
        {say(words.tryHelp)}
      </p>
      <textarea
        id={id}
        aria-describedby={`${id}-help`}
        className="rg-input"
        rows={4}
        spellCheck={false}
        value={text}
        onChange={(event) => setText(event.target.value)}
      />
      <div className="rg-trial" role="status" data-testid="trial">
        {trial && <Verdict trial={trial} schema={schema} />}
      </div>
    </section>
  );
}

function Verdict({ trial: { problem, errors, cut }, schema }: { trial: Trial; schema: Schema }) {
  const { say } = usePage();
  if (problem) return <Notice text={problem} />;
  if (errors) {
    return Object.entries(errors).map(([key, fault]) => {
      const label = schema.properties[key]?.['x-form'].label;
      return <Notice key={key} text={{ en: `${label?.en}: ${fault.en}`, zh: `${label?.zh}：${fault.zh}` }} />;
    });
  }
  if (!cut) return <p>{say(words.notCut)}</p>;
  return (
    <>
      <p>{say(words.wouldCut(cut.at, cut.keep))}</p>
      <p className="rg-reason">{say(cut.reason)}</p>
      <CutExcerpt before={cut.before} after={cut.after} />
    </>
  );
}
