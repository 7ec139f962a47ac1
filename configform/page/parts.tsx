// Small pieces that several parts of the page share.
import * as React from 'react';
import { ignoringDoubleClick, useAction, usePage } from './context.ts';
import type { Change, Choice, Offer, Text } from './wire.ts';

export const productName: Text = { en: 'Repeat Guard', zh: '复读打断' };

/** Words of the engine, which marks commands and tools with backticks. */
export function Marked({ text }: { text: Text }) {
  const { say } = usePage();
  return say(text)
    .split(/`([^`]+)`/)
    .map((piece, index) => (index % 2 ? <code key={index}>{piece}</code> : piece));
}

/** A warning. */
export function Notice({ text }: { text: Text | undefined }) {
  if (!text) return null;
  return (
    <p className="rg-notice" role="alert">
      <Marked text={text} />
    </p>
  );
}

interface ButtonProps extends React.ButtonHTMLAttributes<HTMLButtonElement> {
  text: Text;
  act(): void;
}

export function Button({ text, act, ...attributes }: ButtonProps) {
  const { say } = usePage();
  return (
    <button type="button" className="rg-button" onClick={ignoringDoubleClick(act)} {...attributes}>
      {say(text)}
    </button>
  );
}

/** A button for what cannot be undone. It first says what will be lost, on a line of its own below. */
export function ConfirmButton({ text, warning, yes, act }: { text: Text; warning: Text; yes: Text; act(): void }) {
  const { say } = usePage();
  const [asking, setAsking] = React.useState(false);
  const id = React.useId();
  function close() {
    setAsking(false);
    document.getElementById(id)?.focus();
  }
  return (
    <>
      <Button id={id} text={text} aria-expanded={asking} act={() => setAsking(!asking)} />
      {asking && (
        <div
          className="rg-notice rg-line rg-wrap rg-confirm"
          role="alertdialog"
          aria-labelledby={id}
          aria-describedby={`${id}-why`}
        >
          <p id={`${id}-why`}>{say(warning)}</p>
          <Button text={{ en: 'Cancel', zh: '取消' }} autoFocus act={close} />
          <Button
            text={yes}
            className="rg-button rg-danger"
            act={() => {
              close();
              act();
            }}
          />
        </div>
      )}
    </>
  );
}

/** A change to the settings that the engine proposes. Once it is made, the same button takes it back. */
export function OfferButton({ offer: { note, label, change, undo } = {} }: { offer?: Offer }) {
  const { ask, say } = usePage();
  const [problem, run] = useAction();
  const [wayBack, setWayBack] = React.useState<Change>();
  const [text, next] = wayBack ? [{ en: 'Undo', zh: '撤销' }, wayBack] : [label, change];
  async function apply(change: Change) {
    if (await run(ask('apply', change))) setWayBack(wayBack ? undefined : undo);
  }
  return (
    <div className="rg-offer">
      <p>
        <span role="status">{note && `${say(note)} `}</span>
        {text && next && <Button text={text} className="rg-link" act={() => apply(next)} />}
      </p>
      <Notice text={problem} />
    </div>
  );
}

const [shownLines, shownDroppedChars] = [4, 160];

/** The lines either side of a cut, with the cut marked. */
export function CutExcerpt({ before = '', after = '' }: { before?: string; after?: string }) {
  const { say } = usePage();
  if (!before && !after) return null;
  // Singing is mostly blank lines, which would push the cut point out of sight.
  const lines = (text: string) => text.split(/\s*\n\s*/);
  const kept = lines(before.trimStart());
  const dropped = lines(after.trimEnd());
  const sample = [...dropped.slice(0, shownLines).join('\n')].slice(0, shownDroppedChars).join('');
  return (
    <div className="rg-excerpt" data-testid="excerpt">
      {kept.length > shownLines && '… '}
      {kept.slice(-shownLines).join('\n')}
      {after && <mark>{say({ en: 'cut', zh: '打断处' })}</mark>}
      <del>
        {sample}
        {sample !== dropped.join('\n') && ' …'}
      </del>
    </div>
  );
}

interface SelectProps extends React.SelectHTMLAttributes<HTMLSelectElement> {
  choices: Choice[];
  choose(id: string): void;
}

export function Select({ choices, choose, ...attributes }: SelectProps) {
  const { say } = usePage();
  return (
    <span className="rg-select">
      <select {...attributes} onChange={(event) => choose(event.target.value)}>
        {choices.map(({ id, name }) => (
          <option key={id} value={id}>
            {say(name)}
          </option>
        ))}
      </select>
      <Icon name="chevron" />
    </span>
  );
}

const icons = {
  chevron: 'M3.5 5.5 7 9l3.5-3.5',
  cross: 'm4 4 6 6m0-6-6 6',
  up: 'M7 11V3M3.5 6.5 7 3l3.5 3.5',
  down: 'M7 3v8M3.5 7.5 7 11l3.5-3.5',
  shield: 'M7 1.5 2.5 3v3.7c0 2.7 1.8 4.8 4.5 5.8 2.7-1 4.5-3.1 4.5-5.8V3z',
};

export function Icon({ name }: { name: keyof typeof icons }) {
  return (
    <svg className={`rg-icon rg-${name}`} viewBox="0 0 14 14" aria-hidden="true">
      <path d={icons[name]} />
    </svg>
  );
}

export function IconButton({ icon, text, act, ...attributes }: ButtonProps & { icon: keyof typeof icons }) {
  const label = usePage().say(text);
  return (
    <button
      type="button"
      className="rg-icon-button"
      aria-label={label}
      onClick={ignoringDoubleClick(act)}
      {...attributes}
    >
      <Icon name={icon} />
    </button>
  );
}

/** Figures side by side, each under its name. */
export function Figures({ figures }: { figures: (Choice & { value: string })[] }) {
  const { say } = usePage();
  return (
    <dl className="rg-figures">
      {figures.map(({ id, name, value }) => (
        <div key={id}>
          <dt>{say(name)}</dt>
          <dd data-testid={`${id}-count`}>{value}</dd>
        </div>
      ))}
    </dl>
  );
}
