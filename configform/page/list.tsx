import * as React from 'react';
import { usePage } from './context.ts';
import type { ControlProps } from './field.tsx';
import { words } from './words.ts';

const shownHints = 3;

/** A list of short texts as removable chips, with an input that takes one entry or many pasted lines. */
export function ListControl({ name, schema, value, state, labelling }: ControlProps) {
  const { draft, say } = usePage();
  const [merged, setMerged] = React.useState(false);
  const input = React.useRef<HTMLInputElement>(null);
  const list = Array.isArray(value) ? value : [];
  const typed = state.typing[name] ?? '';
  const { widget, placeholder } = schema['x-form'];

  async function add(text: string) {
    const entries = text.split(/[\r\n]+/).flatMap((line) => line.trim() || []);
    if (entries.length > 0) setMerged(await draft.add(name, list, entries));
  }
  function addOnEnter(event: React.KeyboardEvent) {
    // In a Chinese input method, Enter confirms the characters. Safari reports that only as key code 229.
    if (event.key !== 'Enter' || event.nativeEvent.isComposing || event.keyCode === 229) return;
    event.preventDefault();
    add(typed);
  }
  function addPastedLines(event: React.ClipboardEvent<HTMLInputElement>) {
    const pasted = event.clipboardData.getData('text');
    if (!/[\r\n]/.test(pasted)) return;
    event.preventDefault();
    const { selectionStart, selectionEnd } = event.currentTarget;
    add(typed.slice(0, selectionStart ?? 0) + pasted + typed.slice(selectionEnd ?? 0));
  }
  function remove(entry: string) {
    const rest = list.filter((other) => other !== entry);
    draft.edit(name, rest);
    if (rest.length === 0) input.current?.focus();
  }

  const unpunctuated = widget === 'phrases' ? list.filter((phrase) => /[\p{L}\p{N}]$/u.test(phrase)) : [];
  return (
    <div className="rg-list">
      {list.length > 0 && <Chips entries={list} onRemove={remove} />}
      <div className="rg-line">
        <input
          {...labelling}
          ref={input}
          className="rg-input"
          value={typed}
          placeholder={placeholder && say(placeholder)}
          autoComplete="off"
          onChange={(event) => {
            setMerged(false);
            draft.type(name, event.target.value);
          }}
          onKeyDown={addOnEnter}
          onPaste={addPastedLines}
        />
        <button type="button" className="rg-button" onClick={() => add(typed)}>
          {say(words.add)}
        </button>
      </div>
      <div className="rg-hints" role="status">
        {merged && state.phase === 'editing' && <p className="rg-help">{say(words.merged)}</p>}
        {unpunctuated.slice(-shownHints).map((phrase) => (
          <p key={phrase} className="rg-hint">
            {say(words.noPunctuation(phrase, phrase + (/\p{Script=Han}$/u.test(phrase) ? '。' : '.')))}
          </p>
        ))}
      </div>
    </div>
  );
}

/** The chips are one tab stop, and the arrow keys move among them. */
function Chips({ entries, onRemove }: { entries: string[]; onRemove(entry: string): void }) {
  const { say } = usePage();
  const [focused, setFocused] = React.useState(0);
  const element = React.useRef<HTMLUListElement>(null);
  const focus = (index: number) => element.current?.querySelectorAll('button')[index]?.focus();

  function move(event: React.KeyboardEvent, index: number) {
    const targets: Record<string, number> = {
      ArrowLeft: index - 1,
      ArrowRight: index + 1,
      Home: 0,
      End: entries.length - 1,
    };
    const target = targets[event.key];
    if (target === undefined) return;
    event.preventDefault();
    focus(target);
  }

  return (
    <ul className="rg-chips" ref={element}>
      {entries.map((entry, index) => (
        <li key={entry}>
          <span>{entry}</span>
          <button
            type="button"
            aria-label={say(words.remove(entry))}
            tabIndex={index === Math.min(focused, entries.length - 1) ? 0 : -1}
            onFocus={() => setFocused(index)}
            onKeyDown={(event) => move(event, index)}
            onClick={() => {
              focus(index + 1 < entries.length ? index + 1 : index - 1);
              onRemove(entry);
            }}
          >
            <svg width="8" height="8" viewBox="0 0 8 8" aria-hidden="true">
              <path d="m1 1 6 6M7 1 1 7" stroke="currentColor" strokeWidth="1.2" strokeLinecap="round" />
            </svg>
          </button>
        </li>
      ))}
    </ul>
  );
}
