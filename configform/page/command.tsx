import * as React from 'react';
import { useObserved, usePage } from './context.ts';
import { Button, IconButton } from './parts.tsx';
import { asList, type ControlProps } from './schema.ts';

/** A program and its arguments, each in a box of its own, since no shell will split or unquote them. */
export function CommandControl({ path, schema, value, labelling }: ControlProps) {
  const { draft, say } = usePage();
  const { errors } = useObserved(draft);
  const [program = '', ...args] = asList(value);
  const [appended, setAppended] = React.useState<number>();
  const { placeholder } = schema['x-form'];
  const edit = (words: string[]) => draft.edit(path, words.length === 1 && !words[0] ? [] : words);
  const faults = [program, ...args].flatMap((_, index) => errors[`${path}/${index}`] ?? []);

  return (
    <div className="rg-stack">
      <input
        {...labelling}
        className="rg-input rg-code"
        aria-invalid={labelling['aria-invalid'] || faults.length > 0}
        value={program}
        placeholder={say({ en: 'Program', zh: '程序' })}
        spellCheck={false}
        onChange={(event) => edit(wholeCommand(event.target.value) ?? [event.target.value, ...args])}
      />
      {args.map((argument, index) => {
        const name = { en: `Argument ${index + 1}`, zh: `参数 ${index + 1}` };
        return (
          <div key={index} className="rg-line">
            {/* A textarea, since an input would drop the line breaks of a script. */}
            <textarea
              className="rg-input rg-code"
              rows={1}
              aria-label={say(name)}
              placeholder={say(name)}
              // biome-ignore lint/a11y/noAutofocus: the user has just asked for this box
              autoFocus={index === appended}
              value={argument}
              spellCheck={false}
              onChange={(event) => edit([program, ...args.with(index, event.target.value)])}
            />
            <IconButton
              icon="cross"
              text={{ en: `Remove argument ${index + 1}`, zh: `移除参数 ${index + 1}` }}
              act={() => {
                edit([program, ...args.toSpliced(index, 1)]);
                if (index === args.length - 1) document.getElementById(labelling.id)?.focus();
              }}
            />
          </div>
        );
      })}
      {!program && placeholder && (
        <p className="rg-help">
          {say({ en: 'Or paste a whole list, such as ', zh: '也可以粘贴整个列表，例如 ' })}
          <code>{say(placeholder)}</code>
        </p>
      )}
      {faults[0] && <p className="rg-error">{say(faults[0])}</p>}
      <Button
        text={{ en: 'Add an argument', zh: '添加参数' }}
        className="rg-link"
        act={() => {
          setAppended(args.length);
          edit([program, ...args, '']);
        }}
      />
    </div>
  );
}

/** The list as the settings file and the docs write it. */
function wholeCommand(text: string): string[] | undefined {
  try {
    const parsed = JSON.parse(text);
    return Array.isArray(parsed) && parsed.every((word) => typeof word === 'string') ? parsed : undefined;
  } catch {
    return undefined;
  }
}
