import { type Ask, failureText } from './connection.ts';
import { Observable } from './observable.ts';
import { asList, isSet, isWithin, keyOf, mergeLists, pick, type Schema, same, valueAt, withValueAt } from './schema.ts';
import type { Faults, Remark, Text, Values, ValuesResult } from './wire.ts';

export interface DraftState {
  schema?: Schema;
  saved?: ValuesResult;
  edits: Values;
  /** What each edited setting was when its editing began, by which a change made elsewhere is seen. */
  base: Values;
  /** By path, the text in a list's input that has not been added yet. A save includes it. */
  typing: Record<string, string>;
  /** By path. */
  errors: Faults;
  remarks: Record<string, Remark>;
  /** What the engine said of the last save, good or bad. */
  message?: Text;
  phase: 'editing' | 'saving' | 'saved' | 'refused';
}

const untouched = { edits: {}, base: {}, typing: {}, errors: {}, message: undefined, phase: 'editing' } as const;
export const typingPauseMs = 250;

export const shownValues = ({ saved, edits }: DraftState): Values => ({ ...saved?.values, ...edits });

/** Everything that a save would send. */
export function unsavedValues(state: DraftState): Values {
  let values = shownValues(state);
  for (const [path, text] of Object.entries(state.typing)) {
    if (text.trim()) values = withValueAt(values, path, [...asList(valueAt(values, path)), text.trim()]);
  }
  return pick(values, (key, value) => !same(value, state.saved?.values[key]));
}

/** Whether a setting that is being edited has been changed elsewhere too. */
export const inConflict = ({ saved, base }: DraftState, key: string) =>
  key in base && !same(base[key], saved?.values[key]);

const storageKey = 'repeat-guard-draft';

/** A browser may refuse storage, and then a draft lasts only as long as the page. */
function withStorage<Value>(use: (storage: Storage) => Value): Value | undefined {
  try {
    return use(window.sessionStorage);
  } catch {
    return undefined;
  }
}

/** The form's unsaved edits. They live outside React and in the tab's storage, so closing Settings or reloading loses nothing. */
export class Draft extends Observable<DraftState> {
  #ask: Ask;
  #loads = 0;
  #checkTimer?: number;

  constructor(ask: Ask) {
    super({ ...untouched, remarks: {}, ...withStorage((storage) => JSON.parse(storage.getItem(storageKey) ?? '{}')) });
    this.#ask = ask;
    this.subscribe(() => {
      const { saved, edits, base, typing } = this.state;
      withStorage((storage) => storage.setItem(storageKey, JSON.stringify({ saved, edits, base, typing })));
    });
    if (this.state.saved) this.#checkSoon();
  }

  async load() {
    const load = ++this.#loads;
    const saved = await this.#ask('values', {});
    if (load !== this.#loads || this.state.phase === 'saving' || same(saved, this.state.saved)) return;
    this.#follow(saved);
    this.#checkSoon();
  }

  edit(path: string, value: unknown) {
    const key = keyOf(path);
    const { saved, edits, base, errors } = this.state;
    this.#keepEdits(
      { ...edits, [key]: withValueAt(shownValues(this.state), path, value)[key] },
      { [key]: saved?.values[key], ...base },
    );
    this.#touch({ errors: pick(errors, (other) => !isWithin(other, path)) });
  }

  /** Edits, and drops any text half typed within the old value. */
  replace(path: string, value: unknown) {
    this.update({ typing: pick(this.state.typing, (other) => !isWithin(other, path)) });
    this.edit(path, value);
  }

  type(path: string, text: string) {
    this.#touch({ typing: { ...this.state.typing, [path]: text } });
  }

  /** Adds entries to a list and lets the engine merge duplicates. Resolves to whether there were any. */
  async add(path: string, entries: string[]): Promise<boolean> {
    const list = () => asList(valueAt(shownValues(this.state), path));
    const wanted = list().length + entries.length;
    const longer = [...new Set([...list(), ...entries])];
    this.replace(path, longer);
    const key = keyOf(path);
    const checked = await this.#ask('validate', { values: { [key]: shownValues(this.state)[key] } }).catch(() => {});
    const tidied = valueAt(checked?.values, path);
    if (tidied && same(list(), longer)) this.edit(path, tidied);
    return list().length < wanted;
  }

  /** Settles a conflict in favour of `value`. */
  settle(key: string, value: unknown) {
    this.update({ base: pick(this.state.base, (other) => other !== key) });
    this.edit(key, value);
  }

  discard() {
    this.#touch(untouched);
  }

  forgetRefusal() {
    if (this.state.phase === 'refused') this.#touch({});
  }

  async save(replaceBroken: boolean): Promise<void> {
    const { saved: before, base } = this.state;
    const values = unsavedValues(this.state);
    // Half-typed entries become edits, so that what is typed while the request is under way stays apart from them.
    const sentBase = { ...pick(before?.values ?? {}, (key) => key in values), ...base };
    this.update({ edits: values, base: sentBase, typing: {}, phase: 'saving', message: undefined });
    try {
      const { saved, errors, conflicts, problem, note, ...stored } = await this.#ask('save', {
        values,
        base: sentBase,
        replaceBroken,
      });
      this.#loads++; // a load that began before the save would bring back the old values
      if (saved) {
        const edits = pick(this.state.edits, (key, value) => !same(value, values[key]));
        this.update({ saved: stored, errors, message: note, phase: 'saved' });
        this.#checkSoon();
        return this.#keepEdits(edits, stored.values);
      }
      this.#follow(stored);
      const merged = conflicts.length > 0 && !conflicts.some((key) => inConflict(this.state, key));
      if (merged && !same(before?.values, stored.values)) return this.save(replaceBroken);
      this.update({ errors, message: problem, phase: 'refused' });
    } catch (failure) {
      this.update({ message: failureText(failure), phase: 'refused' });
    }
  }

  /** Takes in changes made elsewhere. In a list of the kind that allows it, both sides' changes are kept. */
  #follow(saved: ValuesResult) {
    // Half-typed text is kept by its entry's place in a list, so it joins that entry before the list changes.
    for (const key of new Set(Object.keys(this.state.typing).map(keyOf))) {
      if (isSet(this.state.schema?.properties[key]) || same(saved.values[key], this.state.saved?.values[key])) continue;
      this.replace(key, unsavedValues(this.state)[key] ?? shownValues(this.state)[key]);
    }
    const [edits, base] = [{ ...this.state.edits }, { ...this.state.base }];
    for (const key of Object.keys(edits).filter((key) => isSet(this.state.schema?.properties[key]))) {
      edits[key] = mergeLists(base[key], edits[key], saved.values[key]);
      base[key] = saved.values[key];
    }
    this.update({ saved, ...(this.state.phase === 'saved' && { phase: 'editing', message: undefined }) });
    this.#keepEdits(edits, base);
  }

  #keepEdits(all: Values, base: Values) {
    const edits = pick(all, (key, value) => !same(value, this.state.saved?.values[key]));
    this.update({ edits, base: pick(base, (key) => key in edits) });
  }

  #touch(change: Partial<DraftState>) {
    this.update({ ...change, message: undefined, phase: this.state.phase === 'saving' ? 'saving' : 'editing' });
    this.#checkSoon();
  }

  /** Errors are always those of the values now shown, so that none outlasts its cause. */
  #checkSoon() {
    window.clearTimeout(this.#checkTimer);
    this.#checkTimer = window.setTimeout(async () => {
      const values = unsavedValues(this.state);
      const checked = await this.#ask('validate', { values }).catch(() => {});
      if (checked && same(values, unsavedValues(this.state))) {
        this.update({ errors: checked.errors, remarks: checked.remarks });
      }
    }, typingPauseMs);
  }
}
