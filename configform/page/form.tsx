import * as React from 'react';
import { Live, useObserved, usePage, useWhenMended } from './context.ts';
import { type DraftState, inConflict, shownValues, unsavedValues } from './draft.ts';
import { Field } from './field.tsx';
import { ModelsControl } from './models.tsx';
import { Button, ConfirmButton, Icon, productName } from './parts.tsx';
import { type Schema, same } from './schema.ts';
import type { Text, Values } from './wire.ts';

/** Every setting of the schema, in its order: the ungrouped ones first, then the folded groups. */
export function Form({ schema }: { schema: Schema }) {
  const { draft, say } = usePage();
  const { refresh } = React.useContext(Live);
  const state = useObserved(draft);
  const element = React.useRef<HTMLFormElement>(null);
  const presetsId = React.useId();
  useWhenMended(() => draft.forgetRefusal());
  React.useEffect(() => {
    if (state.phase === 'refused') revealFaults(element.current);
  }, [state.phase]);
  if (!state.saved) return null;

  const values = shownValues(state);
  const inGroup = (id?: string) =>
    Object.entries(schema.properties).filter(([, field]) => field['x-form'].group === id);
  const fields = (id?: string) =>
    inGroup(id).map(([key, field]) => (
      <Field
        key={key}
        path={key}
        schema={field}
        Control={field['x-form'].widget === 'models' ? ModelsControl : undefined}
      />
    ));
  const dirty = Object.keys(unsavedValues(state)).length > 0;

  async function save(replaceBroken: boolean) {
    if (state.phase === 'saving' || !(dirty || replaceBroken)) return;
    await draft.save(replaceBroken);
    refresh();
  }
  /** One click is enough, but it saves no other edit that the user may still be weighing. */
  function choose(preset: Values) {
    for (const [key, value] of Object.entries(preset)) draft.settle(key, value);
    const edited = Object.keys(unsavedValues(draft.state));
    if (edited.length > 0 && edited.every((key) => key in preset)) draft.save(false).then(refresh);
  }
  function submit(event: React.FormEvent) {
    event.preventDefault();
    save(false);
  }

  const { message, bad } = saveStatus(state, dirty);
  return (
    // noValidate: the engine judges values, and words its messages in dsh's language and not the browser's.
    <form ref={element} aria-label={say(productName)} noValidate onSubmit={submit}>
      <fieldset className="rg-field" aria-labelledby={presetsId}>
        <span id={presetsId}>{say({ en: 'What to guard', zh: '守护范围' })}</span>
        <div className="rg-line">
          {schema['x-presets'].map(({ label, values: preset }) => (
            <Button
              key={label.en}
              text={label}
              aria-pressed={same(values, { ...values, ...preset })}
              act={() => choose(preset)}
            />
          ))}
        </div>
      </fieldset>
      {fields()}
      {schema['x-groups'].map(({ id, label }) => {
        const changed = inGroup(id).filter(([key, field]) => !same(values[key], field.default)).length;
        return (
          <details key={id} className="rg-group">
            <summary>
              <span>{say(label)}</span>
              {changed > 0 && (
                <span className="rg-badge">{say({ en: `${changed} changed`, zh: `${changed} 项已修改` })}</span>
              )}
              <Icon name="chevron" />
            </summary>
            {fields(id)}
          </details>
        );
      })}
      {/* aria-disabled, unlike disabled, lets a button keep the keyboard focus once it has done its work. */}
      <div className="rg-line rg-wrap rg-savebar">
        <p className={bad ? 'rg-error' : 'rg-help'} role="status" data-testid="save-status">
          {message && say(message)}
        </p>
        {state.saved.broken && (
          <ConfirmButton
            text={{ en: 'Save over the broken file', zh: '覆盖损坏的文件并保存' }}
            warning={{
              en: 'The file will hold only the values shown here. Whatever else is in it stops applying, and is kept in a copy beside it.',
              zh: '文件中将只保留这里显示的值。其余内容不再生效，只留在旁边的一份副本里。',
            }}
            yes={{ en: 'Replace the file', zh: '替换文件' }}
            act={() => save(true)}
          />
        )}
        <Button text={{ en: 'Discard', zh: '放弃修改' }} aria-disabled={!dirty} act={() => dirty && draft.discard()} />
        <button type="submit" className="rg-button rg-primary" aria-disabled={!dirty || state.phase === 'saving'}>
          {say({ en: 'Save', zh: '保存' })}
        </button>
      </div>
    </form>
  );
}

function saveStatus(state: DraftState, dirty: boolean): { message?: Text; bad?: boolean } {
  const { phase, message, errors, edits, saved } = state;
  if (phase === 'refused' && message) return { message, bad: true };
  if (Object.keys(errors).length > 0 || Object.keys(edits).some((key) => inConflict(state, key))) {
    return { message: { en: 'Not saved: see the marked settings.', zh: '未保存，请检查标出的设置。' }, bad: true };
  }
  if (dirty && saved?.broken) {
    return { message: { en: 'Cannot save while the file is broken.', zh: '设置文件已损坏，无法保存。' }, bad: true };
  }
  return { message: dirty ? { en: 'Unsaved changes', zh: '有未保存的修改' } : message };
}

function revealFaults(form: HTMLFormElement | null) {
  const faulty = [...(form?.querySelectorAll<HTMLElement>('[aria-invalid=true]') ?? [])];
  for (const control of faulty) control.closest('details')?.setAttribute('open', '');
  faulty[0]?.focus();
  faulty[0]?.scrollIntoView({ block: 'center' });
}
