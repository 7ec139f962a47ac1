import * as React from 'react';
import { useObserved, usePage } from './context.ts';
import { Button, IconButton } from './parts.tsx';
import { asList, type ControlProps, valueAt } from './schema.ts';

const shownRemarks = 3;

/** A list of short texts as removable chips, with an input that takes one entry or many pasted lines. */
export function ListControl({ path, schema, value, labelling }: ControlProps) {
  const { draft, say } = usePage();
  const state = useObserved(draft);
  const [merged, setMerged] = React.useState(false);
  const input = React.useRef<HTMLInputElement>(null);
  const list = asList(value);
  const typed = state.typing[path] ?? '';
  const { widget, placeholder } = schema['x-form'];

  async function add(text: string) {
    const entries = text.split(/[\r\n]+/).flatMap((line) => line.trim() || []);
    if (entries.length > 0) setMerged(await draft.add(path, entries));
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
  function remove(entries: string[], toInput = entries.length === list.length) {
    const rest = list.filter((entry) => !entries.includes(entry));
    draft.edit(path, rest);
    setMerged(false);
    if (toInput) input.current?.focus();
  }

  // The engine judges the typed text as one more entry.
  const faults = [...list, typed].flatMap((_, index) => state.errors[`${path}/${index}`] ?? []);
  const faulty = list.filter((_, index) => state.errors[`${path}/${index}`]);
  const stored = new Set(asList(valueAt(state.saved?.values, path)));
  const added = list.filter((entry) => !stored.has(entry));
  const unpunctuated = list.filter(
    (entry) => widget === 'phrases' && /[\p{L}\p{N}]$/u.test(entry) && !faulty.includes(entry),
  );
  return (
    <div className="rg-list">
      {list.length > 0 && <Chips entries={list} added={added} faulty={faulty} remove={(entry) => remove([entry])} />}
      <div className="rg-line">
        <input
          {...labelling}
          ref={input}
          className="rg-input"
          aria-invalid={labelling['aria-invalid'] || faults.length > 0}
          value={typed}
          placeholder={placeholder && say(placeholder)}
          autoComplete="off"
          onChange={(event) => {
            setMerged(false);
            draft.type(path, event.target.value);
          }}
          onKeyDown={addOnEnter}
          onPaste={addPastedLines}
        />
        <Button text={{ en: 'Add', zh: '添加' }} act={() => add(typed)} />
      </div>
      <div className="rg-hints" role="status">
        {faults.slice(0, shownRemarks).map((fault, index) => (
          <p key={index} className="rg-error">
            {say(fault)}
          </p>
        ))}
        {faulty.length > 1 && (
          <Button
            text={{ en: `Remove the ${faulty.length} marked entries`, zh: `移除标出的 ${faulty.length} 项` }}
            className="rg-link"
            act={() => remove(faulty, true)}
          />
        )}
        {merged && state.phase === 'editing' && (
          <p className="rg-help">{say({ en: 'Duplicates were merged.', zh: '重复的条目已合并。' })}</p>
        )}
        {unpunctuated.slice(-shownRemarks).map((phrase) => {
          const example = phrase + (/\p{Script=Han}$/u.test(phrase) ? '。' : '.');
          return (
            <p key={phrase} className="rg-notice">
              {say({
                en: `“${phrase}” has no closing punctuation, so it will not match “${example}”.`,
                zh: `“${phrase}”末尾没有标点，因此不会匹配“${example}”。`,
              })}
            </p>
          );
        })}
      </div>
    </div>
  );
}

interface ChipsProps {
  entries: string[];
  added: string[];
  faulty: string[];
  remove(entry: string): void;
}

/** The chips are one tab stop. The arrow keys move among them, and Delete removes one. */
function Chips({ entries, added, faulty, remove }: ChipsProps) {
  const [focused, setFocused] = React.useState(0);
  const element = React.useRef<HTMLUListElement>(null);
  const focus = (index: number) => element.current?.querySelectorAll('button')[index]?.focus();

  // A long list scrolls within its box: to an entry that has just been added, and then to a fault.
  const [newest, firstFaulty] = [added.at(-1), faulty[0]];
  const lengthSeen = React.useRef(0);
  React.useEffect(() => {
    if (newest && entries.length > lengthSeen.current) reveal(element.current, '[data-added]', -1);
    lengthSeen.current = entries.length;
  }, [newest, entries.length]);
  React.useEffect(() => {
    if (firstFaulty) reveal(element.current, '[data-faulty]', 0);
  }, [firstFaulty]);

  function removeAt(index: number) {
    focus(index + 1 < entries.length ? index + 1 : index - 1);
    remove(entries[index] as string);
  }
  function onKey(event: React.KeyboardEvent, index: number) {
    const target = { ArrowLeft: index - 1, ArrowRight: index + 1, Home: 0, End: entries.length - 1 }[event.key];
    if (target === undefined && !['Delete', 'Backspace', 'Enter'].includes(event.key)) return;
    event.preventDefault();
    if (target !== undefined) focus(target);
    else if (!event.repeat) removeAt(index);
  }

  return (
    <ul className="rg-chips" ref={element}>
      {entries.map((entry, index) => (
        <li
          key={entry}
          data-added={added.includes(entry) || undefined}
          data-faulty={faulty.includes(entry) || undefined}
          onPointerUp={() => window.getSelection()?.isCollapsed && focus(index)}
        >
          <span>{entry}</span>
          <IconButton
            icon="cross"
            text={{ en: `Remove ${entry}`, zh: `移除 ${entry}` }}
            tabIndex={index === Math.min(focused, entries.length - 1) ? 0 : -1}
            onFocus={() => setFocused(index)}
            onKeyDown={(event) => onKey(event, index)}
            act={() => removeAt(index)}
          />
        </li>
      ))}
    </ul>
  );
}

/** Unlike scrollIntoView, this leaves the rest of the page where it is. */
function reveal(box: HTMLElement | null, selector: string, at: number) {
  const chip = [...(box?.querySelectorAll<HTMLElement>(selector) ?? [])].at(at);
  if (box && chip) box.scrollTop = chip.offsetTop - (box.clientHeight - chip.offsetHeight) / 2;
}
