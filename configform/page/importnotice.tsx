import * as React from 'react';
import { usePage } from './context.ts';
import { Button } from './parts.tsx';
import { keyOf, type Schema } from './schema.ts';
import type { Note } from './wire.ts';

export function ImportNotice({ note: { keys, from, skipped = {} }, schema }: { note: Note; schema: Schema }) {
  const { ask, say } = usePage();
  const [dismissed, setDismissed] = React.useState(false);
  if (dismissed) return null;

  const label = (path: string) => say(schema.properties[keyOf(path)]?.['x-form'].label ?? { en: path, zh: path });
  function dismiss() {
    setDismissed(true);
    ask('dismissImport', {}).catch(() => {}); // at worst the notice comes back next time
  }
  return (
    <div className="rg-notice rg-info rg-line" data-testid="import-notice">
      <div>
        {keys.length > 0 && (
          <p>
            {say({
              en: `Imported from the npm plugin dsh-repeat-guard: ${keys.map(label).join(', ')}. Its file, ${from}, is untouched.`,
              zh: `已从 npm 插件 dsh-repeat-guard 导入：${keys.map(label).join('、')}。它的文件 ${from} 未作改动。`,
            })}
          </p>
        )}
        {Object.entries(skipped).map(([path, fault]) => (
          <p key={path}>
            {say({ en: `Left out of ${label(path)}: ${fault.en}`, zh: `“${label(path)}”中未能导入：${fault.zh}` })}
          </p>
        ))}
      </div>
      <Button text={{ en: 'Dismiss', zh: '知道了' }} className="rg-link" act={dismiss} />
    </div>
  );
}
