import * as React from 'react';
import { type PageContext, usePage } from './context.ts';
import { type DraftState, same } from './draft.ts';
import { ListControl } from './list.tsx';
import { Chevron } from './parts.tsx';
import type { FieldSchema, Value } from './protocol.ts';
import { words } from './words.ts';

export interface FieldProps {
  name: string;
  schema: FieldSchema;
  value: Value;
  state: DraftState;
}

export interface ControlProps extends FieldProps {
  /** Ties the control to its label, help and error. */
  labelling: { id: string; 'aria-describedby': string; 'aria-invalid': boolean };
}

/** One setting: label, help, control, the way back to its default, and whatever keeps it from being saved. */
export function Field(props: FieldProps) {
  const { name, schema, value, state } = props;
  const page = usePage();
  const { draft, say } = page;
  const id = React.useId();
  const { label, help } = schema['x-form'];
  const error = state.errors[name];
  const theirs = state.conflicts.includes(name) ? state.saved?.values[name] : undefined;
  const wide = schema.type === 'array' || (schema.type === 'string' && !schema.enum);
  const labelling = {
    id,
    'aria-describedby': `${id}-help ${id}-fault`,
    'aria-invalid': error !== undefined || theirs !== undefined,
  };

  // Each of these buttons goes away when pressed, so the focus moves to the control.
  const button = (text: string, act: () => void, spoken?: string) => (
    <button
      type="button"
      className="rg-link"
      onClick={() => {
        act();
        document.getElementById(id)?.focus();
      }}
    >
      <span aria-hidden={spoken !== undefined}>{text}</span>
      {spoken && <span className="rg-spoken">{spoken}</span>}
    </button>
  );

  return (
    <div className={wide ? 'rg-field rg-wide' : 'rg-field'} data-testid={`setting-${name}`}>
      <div>
        <div className="rg-label">
          <label htmlFor={id}>{say(label)}</label>
          {!same(value, schema.default) &&
            button(say(words.useDefault), () => draft.edit(name, schema.default), say(words.useDefaultFor(say(label))))}
        </div>
        <p className="rg-help" id={`${id}-help`}>
          {say(help)}
        </p>
      </div>
      <Control {...props} labelling={labelling} />
      <div className="rg-fault" id={`${id}-fault`}>
        {error && <p className="rg-error">{say(error)}</p>}
        {theirs !== undefined && (
          <div className="rg-notice">
            <p>{say(words.conflict(describe(theirs, schema, page)))}</p>
            {button(say(words.keepMine), () => draft.keepMine(name))}
            {button(say(words.useTheirs), () => draft.edit(name, theirs))}
          </div>
        )}
      </div>
    </div>
  );
}

function describe(value: Value, schema: FieldSchema, { say }: PageContext): string {
  if (typeof value === 'boolean') return say(value ? words.on : words.off);
  const option = schema['x-form'].options?.[String(value)];
  if (option) return say(option);
  return (Array.isArray(value) ? value.join(' / ') : String(value)) || say(words.empty);
}

function Control(props: ControlProps) {
  const { name, schema, value, labelling } = props;
  const page = usePage();
  const { widget, placeholder } = schema['x-form'];
  const edit = (next: Value) => page.draft.edit(name, next);
  const asText = {
    ...labelling,
    value: String(value),
    onChange: (event: { target: { value: string } }) => edit(event.target.value),
  };

  if (schema.type === 'array') return <ListControl {...props} />;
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
  if (schema.type === 'integer') {
    // Anything but a plain whole number stays as typed, for the engine to judge.
    const read = (text: string) => (/^(0|[1-9]\d{0,14})$/.test(text) ? Number(text) : text);
    return (
      <input
        {...asText}
        className="rg-input rg-number"
        type="number"
        min={schema.minimum}
        max={schema.maximum}
        onChange={(event) => edit(read(event.target.value))}
      />
    );
  }
  if (schema.enum) {
    return (
      <span className="rg-select">
        <select {...asText}>
          {schema.enum.map((choice) => (
            <option key={choice} value={choice}>
              {describe(choice, schema, page)}
            </option>
          ))}
        </select>
        <Chevron />
      </span>
    );
  }
  const shared = { ...asText, className: 'rg-input', placeholder: placeholder && page.say(placeholder) };
  return widget === 'multiline' ? <textarea {...shared} rows={3} /> : <input {...shared} />;
}
