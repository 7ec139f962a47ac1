import * as React from 'react';
import { usePage } from './context.ts';
import { type DraftState, same, unsavedValues } from './draft.ts';
import { Field } from './field.tsx';
import { Chevron } from './parts.tsx';
import type { Schema } from './protocol.ts';
import { words } from './words.ts';

/** Every setting of the schema, in its order: the ungrouped ones first, then the folded groups. */
export function Form({ schema, onSaved }: { schema: Schema; onSaved(): void }) {
  const { draft, say } = usePage();
  const state = React.useSyncExternalStore(draft.subscribe, draft.snapshot);
  const element = React.useRef<HTMLFormElement>(null);
  React.useEffect(() => {
    if (state.phase === 'refused') revealFaults(element.current);
  }, [state.phase]);
  if (!state.saved) return null;

  const values = { ...state.saved.values, ...state.edits };
  const inGroup = (id?: string) =>
    Object.entries(schema.properties).filter(([, field]) => field['x-form'].group === id);
  const fields = (id?: string) =>
    inGroup(id).map(([key, field]) => (
      <Field key={key} name={key} schema={field} value={values[key] ?? field.default} state={state} />
    ));
  const dirty = Object.keys(unsavedValues(state)).length > 0;

  async function save(replaceBroken: boolean) {
    if (state.phase === 'saving' || !(dirty || replaceBroken)) return;
    await draft.save(replaceBroken);
    onSaved();
  }
  function submit(event: React.FormEvent) {
    event.preventDefault();
    save(false);
  }

  return (
    // noValidate: the engine judges values, and words its messages in dsh's language and not the browser's.
    <form ref={element} aria-label={say(words.title)} noValidate onSubmit={submit}>
      {fields()}
      {schema['x-groups'].map(({ id, label }) => {
        const changed = inGroup(id).filter(([key, field]) => !same(values[key], field.default)).length;
        return (
          <details key={id} className="rg-group">
            <summary>
              <span>{say(label)}</span>
              {changed > 0 && <span className="rg-badge">{say(words.changedCount(changed))}</span>}
              <Chevron />
            </summary>
            {fields(id)}
          </details>
        );
      })}
      <SaveBar state={state} dirty={dirty} onReplaceBroken={() => save(true)} />
    </form>
  );
}

function SaveBar({ state, dirty, onReplaceBroken }: { state: DraftState; dirty: boolean; onReplaceBroken(): void }) {
  const { draft, say } = usePage();
  const refused = state.phase === 'refused';
  let message = state.phase === 'saved' ? words.saved : undefined;
  if (dirty) message = words.unsaved;
  if (refused) message = state.problem ?? words.notSaved;
  // aria-disabled, unlike disabled, lets a button keep the keyboard focus once it has done its work.
  return (
    <div className="rg-savebar">
      <p className={refused ? 'rg-error' : 'rg-help'} role="status" data-testid="save-status">
        {message && say(message)}
      </p>
      {state.saved?.broken && (
        <button type="button" className="rg-button" onClick={onReplaceBroken}>
          {say(words.replaceBroken)}
        </button>
      )}
      <button type="button" className="rg-button" aria-disabled={!dirty} onClick={() => draft.discard()}>
        {say(words.discard)}
      </button>
      <button type="submit" className="rg-button rg-primary" aria-disabled={!dirty || state.phase === 'saving'}>
        {say(words.save)}
      </button>
    </div>
  );
}

function revealFaults(form: HTMLFormElement | null) {
  const faulty = [...(form?.querySelectorAll<HTMLElement>('[aria-invalid=true]') ?? [])];
  for (const control of faulty) control.closest('details')?.setAttribute('open', '');
  faulty[0]?.focus();
  faulty[0]?.scrollIntoView({ block: 'center' });
}
