import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import type { Agent } from './scratch.ts';

/** The history as `kind rule outcome`, oldest first. */
export function history({ home }: Agent): string[] {
  const path = join(home, 'repeat-guard/ledger.json');
  const records: Record<string, string>[] = existsSync(path) ? JSON.parse(readFileSync(path, 'utf8')).history : [];
  return records.map(({ kind, rule, outcome }) => `${kind} ${rule} ${outcome}`);
}
