import { failureText } from './connection.ts';
import type { Ask, Faults, Saved, Text, Value, Values } from './protocol.ts';

export interface DraftState {
  saved?: Saved;
  edits: Values;
  /** What each edited setting was when its editing began, by which the engine sees a change made elsewhere. */
  base: Values;
  /** Text in a list's input that has not been added yet. A save includes it. */
  typing: Record<string, string>;
  errors: Faults;
  conflicts: string[];
  problem?: Text;
  phase: 'editing' | 'saving' | 'saved' | 'refused';
}

const untouched = { edits: {}, base: {}, typing: {}, errors: {}, conflicts: [], problem: undefined };

export const same = (a: unknown, b: unknown) => JSON.stringify(a) === JSON.stringify(b);

export function without<T>(record: Record<string, T>, ...keys: string[]): Record<string, T> {
  return Object.fromEntries(Object.entries(record).filter(([key]) => !keys.includes(key)));
}

/** Everything that a save would send. */
export function unsavedValues({ saved, edits, typing }: DraftState): Values {
  const values = { ...edits };
  for (const [key, text] of Object.entries(typing)) {
    const list = edits[key] ?? saved?.values[key];
    if (text.trim() && Array.isArray(list)) values[key] = [...list, text];
  }
  return values;
}

/** The form's unsaved edits. They live outside React, so closing Settings by mistake loses nothing. */
export class Draft {
  #ask: Ask;
  #state: DraftState = { ...untouched, phase: 'editing' };
  #listeners = new Set<() => void>();
  #loads = 0;

  constructor(ask: Ask) {
    this.#ask = ask;
  }

  subscribe = (listener: () => void) => {
    this.#listeners.add(listener);
    return () => void this.#listeners.delete(listener);
  };

  snapshot = () => this.#state;

  /** Follows changes made elsewhere, in the settings that are not being edited. */
  async load() {
    const load = ++this.#loads;
    const saved = await this.#ask('values', {});
    if (load === this.#loads && !same(saved, this.#state.saved)) this.#update({ saved });
  }

  edit(key: string, value: Value) {
    const { saved, edits, base, errors, conflicts } = this.#state;
    const stored = saved?.values[key] ?? value;
    const settled = same(value, stored);
    this.#update({
      edits: settled ? without(edits, key) : { ...edits, [key]: value },
      base: settled ? without(base, key) : { [key]: stored, ...base },
      conflicts: conflicts.filter((other) => !settled || other !== key),
      errors: without(errors, key),
      phase: 'editing',
    });
  }

  type(key: string, text: string) {
    const { typing, errors } = this.#state;
    this.#update({ typing: { ...typing, [key]: text }, errors: without(errors, key), phase: 'editing' });
  }

  /** Adds entries to a list and lets the engine merge duplicates. Resolves to whether there were any. */
  async add(key: string, list: string[], entries: string[]): Promise<boolean> {
    const longer = [...new Set([...list, ...entries])];
    this.type(key, '');
    this.edit(key, longer);
    const checked = await this.#ask('validate', { values: { [key]: longer } }).catch(() => undefined);
    const tidied = checked?.values[key];
    if (checked && Array.isArray(tidied) && this.#state.edits[key] === longer) {
      this.edit(key, tidied);
      this.#update({ errors: { ...this.#state.errors, ...checked.errors } });
    }
    return (Array.isArray(tidied) ? tidied : longer).length < list.length + entries.length;
  }

  /** Follows the removal of an entry from the saved list, so that it is no conflict with the user's own edits. */
  forget(key: string, entry: string) {
    const drop = (values: Values) => {
      const list = values[key];
      return Array.isArray(list) ? { ...values, [key]: list.filter((other) => other !== entry) } : values;
    };
    this.#update({ edits: drop(this.#state.edits), base: drop(this.#state.base) });
  }

  keepMine(key: string) {
    const { base, conflicts, saved } = this.#state;
    this.#update({
      base: { ...base, [key]: saved?.values[key] ?? '' },
      conflicts: conflicts.filter((other) => other !== key),
      phase: 'editing',
    });
  }

  discard() {
    this.#update({ ...untouched, phase: 'editing' });
  }

  async save(replaceBroken: boolean) {
    const sent = this.#state;
    this.#update({ phase: 'saving', problem: undefined });
    try {
      const base = { ...sent.saved?.values, ...sent.base };
      const reply = await this.#ask('save', { values: unsavedValues(sent), base, replaceBroken });
      this.#loads++; // a load that began before the save would bring back the old values
      const { values, broken, errors, conflicts, problem } = reply;
      const outcome = { saved: { values, broken }, errors, conflicts, problem };
      if (!reply.saved) return this.#update({ ...outcome, phase: 'refused' });

      // Whatever was typed while the request was under way is still unsaved.
      const now = this.#state;
      const unchanged = (part: 'edits' | 'typing') =>
        Object.keys(now[part]).filter((k) => now[part][k] === sent[part][k]);
      const edits = without(now.edits, ...unchanged('edits'));
      const typing = without(now.typing, ...unchanged('typing'));
      const rebased = Object.fromEntries(Object.entries(values).filter(([key]) => key in edits));
      this.#update({ ...outcome, edits, typing, base: rebased, phase: 'saved' });
    } catch (failure) {
      this.#update({ problem: failureText(failure), phase: 'refused' });
    }
  }

  #update(change: Partial<DraftState>) {
    this.#state = { ...this.#state, ...change };
    for (const listener of this.#listeners) listener();
  }
}
