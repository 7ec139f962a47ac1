import * as React from 'react';
import { usePage } from './context.ts';
import type { ImportNote, Schema } from './protocol.ts';
import { words } from './words.ts';

export function ImportNotice({ note, schema }: { note: ImportNote; schema: Schema }) {
  const { ask, say } = usePage();
  const [dismissed, setDismissed] = React.useState(false);
  if (dismissed) return null;

  const label = (key: string) => say(schema.properties[key]?.['x-form'].label ?? { en: key, zh: key });
  function dismiss() {
    setDismissed(true);
    ask('dismissImport', {}).catch(() => {}); // at worst the notice comes back next time
  }
  return (
    <div className="rg-notice rg-info rg-line" data-testid="import-notice">
      <div>
        {note.keys.length > 0 && (
          <p>{say(words.imported(note.keys.map(label).join(say(words.listSeparator)), note.from))}</p>
        )}
        {Object.entries(note.skipped ?? {}).map(([key, fault]) => (
          <p key={key}>{say(words.notImported(label(key), say(fault)))}</p>
        ))}
      </div>
      <button type="button" className="rg-link" onClick={dismiss}>
        {say(words.dismiss)}
      </button>
    </div>
  );
}
