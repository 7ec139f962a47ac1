import * as React from 'react';
import { CommandControl } from './command.tsx';
import { type PageContext, useObserved, usePage } from './context.ts';
import { inConflict, shownValues } from './draft.ts';
import { ListControl } from './list.tsx';
import { Button, Select } from './parts.tsx';
import { type ControlProps, type FieldSchema, mergeModels, same, valueAt } from './schema.ts';
import type { Text } from './wire.ts';

interface FieldProps {
  path: string;
  schema: FieldSchema;
  /** Stands beside the label, in place of "Use default". */
  tools?: React.ReactNode;
  /** For a setting that holds other fields. */
  Control?: React.ComponentType<ControlProps>;
}

/** One setting: label, help, control, the way back to its default, and whatever keeps it from being saved. */
export function Field({ path, schema, tools, Control = PlainControl }: FieldProps) {
  const page = usePage();
  const { draft, say } = page;
  const state = useObserved(draft);
  const id = React.useId();
  const { label, help, widget } = schema['x-form'];
  const value = valueAt(shownValues(state), path);
  const [error, remark] = [state.errors[path], state.remarks[path]];
  const conflict = inConflict(state, path);
  const theirs = state.saved?.values[path];
  const changed = !same(value, schema.default) || state.typing[path];
  const wide = schema.type === 'array' || (schema.type === 'string' && !schema.enum);
  const labelling = { id, 'aria-describedby': `${id}-help ${id}-fault`, 'aria-invalid': !!error || conflict };

  // Each of these buttons goes away when pressed, so the focus moves to the control.
  const link = (text: Text, act: () => void, spoken?: Text) => (
    <Button
      text={text}
      className="rg-link"
      aria-label={spoken && say(spoken)}
      act={() => {
        act();
        document.getElementById(id)?.focus();
      }}
    />
  );

  return (
    <div className={wide ? 'rg-field rg-wide' : 'rg-field'} data-testid={`setting-${path}`}>
      <div>
        <div className="rg-label">
          {/* The control of a list of models is the button that adds one, which a click on a label would press. */}
          {widget === 'models' ? <span>{say(label)}</span> : <label htmlFor={id}>{say(label)}</label>}
          {tools ??
            (changed &&
              link({ en: 'Use default', zh: '恢复默认' }, () => draft.replace(path, schema.default), {
                en: `Use default for ${label.en}`,
                zh: `恢复默认：${label.zh}`,
              }))}
        </div>
        <p className="rg-help" id={`${id}-help`}>
          {say(help)}
        </p>
      </div>
      <Control path={path} schema={schema} value={value} labelling={labelling} />
      <div className="rg-fault" id={`${id}-fault`}>
        {error && <p className="rg-error">{say(error)}</p>}
        {remark?.text.en && <p className={remark.warns ? 'rg-notice' : 'rg-help'}>{say(remark.text)}</p>}
        {conflict && (
          <div className="rg-notice">
            <p>
              {say({
                en: 'While you were editing, this was changed elsewhere to: ',
                zh: '在你编辑期间，这一项已在别处改为：',
              })}
              {describe(theirs, schema, page)}
            </p>
            {widget === 'models' &&
              link({ en: 'Keep both', zh: '两者都保留' }, () =>
                draft.settle(path, mergeModels(state.base[path], value, theirs)),
              )}
            {link({ en: 'Keep mine', zh: '保留我的' }, () => draft.settle(path, value))}
            {link({ en: 'Use theirs', zh: '采用别处的' }, () => draft.replace(path, theirs))}
          </div>
        )}
      </div>
    </div>
  );
}

function describe(value: unknown, schema: FieldSchema, { say }: PageContext): string {
  if (typeof value === 'boolean') return say(value ? { en: 'on', zh: '开' } : { en: 'off', zh: '关' });
  if (Array.isArray(value)) return JSON.stringify(value);
  const option = schema['x-form'].options?.[String(value)];
  return option ? say(option) : String(value) || say({ en: '(empty)', zh: '（空）' });
}

function PlainControl(props: ControlProps) {
  const { path, schema, value, labelling } = props;
  const { draft, say } = usePage();
  const { widget, placeholder, options } = schema['x-form'];
  const edit = (next: unknown) => draft.edit(path, next);

  if (widget === 'command') return <CommandControl {...props} />;
  if (schema.type === 'array') return <ListControl {...props} />;
  if (schema.type === 'integer') return <NumberControl {...props} />;
  if (schema.type === 'boolean') {
    const on = value === true;
    return (
      <button
        {...labelling}
        type="button"
        role="switch"
        aria-checked={on}
        className="rg-switch"
        onClick={() => edit(!on)}
      />
    );
  }
  if (schema.enum) {
    const choices = schema.enum.map((id) => ({ id, name: options?.[id] ?? { en: id, zh: id } }));
    return <Select {...labelling} value={String(value)} choices={choices} choose={edit} />;
  }
  const asText = {
    ...labelling,
    className: 'rg-input',
    value: String(value ?? ''),
    placeholder: placeholder && say(placeholder),
    onChange: (event: { target: { value: string } }) => edit(event.target.value),
  };
  return widget === 'multiline' ? <textarea {...asText} rows={3} /> : <input {...asText} />;
}

/** Not the browser's number input, whose value the mouse wheel changes when the user means to scroll. */
function NumberControl({ path, schema: { minimum = 0, maximum = Infinity }, value, labelling }: ControlProps) {
  const { draft } = usePage();
  function read(typed: string) {
    const text = typed.normalize('NFKC'); // a Chinese input method may give full-width digits
    // Anything but a plain whole number stays as typed, for the engine to judge.
    draft.edit(path, /^(0|[1-9]\d{0,14})$/.test(text) ? Number(text) : typed);
  }
  function step(event: React.KeyboardEvent) {
    const by = { ArrowUp: 1, ArrowDown: -1 }[event.key];
    if (!by || event.nativeEvent.isComposing) return;
    event.preventDefault();
    draft.edit(path, Math.min(maximum, Math.max(minimum, Math.trunc(Number(value) || 0) + by)));
  }
  return (
    <input
      {...labelling}
      className="rg-input rg-number"
      role="spinbutton"
      inputMode="numeric"
      autoComplete="off"
      aria-valuemin={minimum}
      aria-valuemax={maximum}
      aria-valuenow={typeof value === 'number' ? value : undefined}
      value={String(value)}
      onChange={(event) => read(event.target.value)}
      onKeyDown={step}
    />
  );
}
