import * as React from 'react';
import { modelChoices, useObserved, usePage } from './context.ts';
import { shownValues, unsavedValues } from './draft.ts';
import { Field } from './field.tsx';
import { Button, IconButton, Select } from './parts.tsx';
import { asList, type ControlProps, type FieldSchema, pick, valueAt } from './schema.ts';
import type { Choice, Text, Values } from './wire.ts';

/** An ordered list of entries, each with the fields that say which models it is for, and any settings. */
export function ModelsControl({ path, schema, value, labelling }: ControlProps) {
  const { draft } = usePage();
  const entries = asList<Values>(value);
  const element = React.useRef<HTMLDivElement>(null);
  const { properties = {}, required = [] } = schema.items ?? {};
  // A setting within an entry is only a reference to the one at the top.
  const fields = Object.entries(properties).map(
    ([key, own]) => [key, draft.state.schema?.properties[key] ?? own] as const,
  );

  /** Half-typed text is kept by its place in the list, so it joins its entry before anything moves. */
  function rearrange(change: (entries: Values[]) => Values[], focus: string) {
    draft.replace(path, change(asList(unsavedValues(draft.state)[path] ?? entries)));
    window.requestAnimationFrame(() => element.current?.querySelector<HTMLElement>(focus)?.focus());
  }
  const card = (index: number) => `:scope > :nth-child(${index + 1})`;
  const mover = (index: number, to: number, icon: 'up' | 'down') => ({
    icon,
    'aria-disabled': !entries[to],
    act: () =>
      entries[to] &&
      rearrange(
        (all) => all.toSpliced(index, 1).toSpliced(to, 0, all[index] as Values),
        `${card(to)} button:has(.rg-${icon})`,
      ),
  });

  return (
    <div className="rg-stack" ref={element}>
      {entries.map((_, index) => (
        <ModelEntry key={index} path={`${path}/${index}`} fields={fields} required={required}>
          <span className="rg-tools">
            <IconButton {...mover(index, index - 1, 'up')} text={{ en: 'Move up', zh: '上移' }} />
            <IconButton {...mover(index, index + 1, 'down')} text={{ en: 'Move down', zh: '下移' }} />
            <IconButton
              icon="cross"
              text={{ en: 'Remove this model', zh: '移除这个模型' }}
              act={() => rearrange((all) => all.toSpliced(index, 1), ':scope > .rg-line select')}
            />
          </span>
        </ModelEntry>
      ))}
      <ChooseAndAdd
        id={labelling.id}
        prompt={{ en: 'Choose a model', zh: '选择模型' }}
        choices={[
          ...modelChoices(draft.state.saved?.models),
          { id: '', name: { en: 'Another name, or a pattern', zh: '其他名称或通配模式' } },
        ]}
        action={{ en: 'Add a model', zh: '添加模型' }}
        add={(match) => rearrange((all) => [...all, { match }], `${card(entries.length)} input`)}
      />
    </div>
  );
}

interface EntryProps {
  path: string;
  fields: (readonly [string, FieldSchema])[];
  required: string[];
  children: React.ReactNode;
}

function ModelEntry({ path, fields, required, children: tools }: EntryProps) {
  const { draft, say } = usePage();
  const values = shownValues(useObserved(draft));
  const entry = valueAt(values, path) as Values;
  const id = React.useId();
  const unset = fields.filter(([key]) => !(key in entry));

  function remove(key: string) {
    draft.replace(`${path}/${key}`, undefined);
    draft.edit(
      path,
      pick(entry, (other) => other !== key),
    );
    document.getElementById(id)?.focus();
  }
  const removal = (key: string, { label }: FieldSchema['x-form']) => (
    <Button
      text={{ en: 'Remove', zh: '移除' }}
      className="rg-link"
      aria-label={say({ en: `Remove the setting ${label.en}`, zh: `移除设置：${label.zh}` })}
      act={() => remove(key)}
    />
  );

  return (
    <div className="rg-card rg-model" data-testid="model-entry">
      {fields.map(
        ([key, field]) =>
          key in entry && (
            <Field
              key={key}
              path={`${path}/${key}`}
              schema={field}
              tools={required.includes(key) ? tools : removal(key, field['x-form'])}
            />
          ),
      )}
      <ChooseAndAdd
        id={id}
        prompt={{ en: 'Choose a setting', zh: '选择一项设置' }}
        choices={unset.map(([id, field]) => ({ id, name: field['x-form'].label }))}
        action={{ en: 'Add setting', zh: '添加设置' }}
        // It starts from the value that the model has had so far.
        add={(key) => draft.edit(`${path}/${key}`, values[key])}
      />
    </div>
  );
}

interface ChooseAndAddProps {
  id: string;
  prompt: Text;
  choices: Choice[];
  action: Text;
  add(choice: string): void;
}

function ChooseAndAdd({ id, prompt, choices, action, add }: ChooseAndAddProps) {
  const { say } = usePage();
  const [picked, setPicked] = React.useState<string>();
  const chosen = (choices.find((choice) => choice.id === picked) ?? choices[0])?.id;
  if (chosen === undefined) return null;
  return (
    <div className="rg-line rg-start">
      <Select id={id} aria-label={say(prompt)} value={chosen} choose={setPicked} choices={choices} />
      <Button text={action} act={() => add(chosen)} />
    </div>
  );
}
