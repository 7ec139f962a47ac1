// The part of the settings' JSON Schema from which the form is drawn, and how a value in them is reached.
import type { Text, Values } from './wire.ts';

export interface FieldSchema {
  type: 'string' | 'integer' | 'boolean' | 'array';
  default?: unknown;
  enum?: string[];
  minimum?: number;
  maximum?: number;
  items?: { properties?: Record<string, FieldSchema>; required?: string[] };
  'x-form': {
    label: Text;
    help: Text;
    group?: string;
    widget?: 'phrases' | 'multiline' | 'command' | 'models';
    placeholder?: Text;
    options?: Record<string, Text>;
  };
}

export interface Schema {
  properties: Record<string, FieldSchema>;
  'x-groups': { id: string; label: Text }[];
  'x-presets': { label: Text; values: Values }[];
}

export interface ControlProps {
  path: string;
  schema: FieldSchema;
  value: unknown;
  /** Ties the control to its label, help and error. */
  labelling: { id: string; 'aria-describedby': string; 'aria-invalid': boolean };
}

/** A path is a setting's key, then indexes and keys within its value, with a slash between them. */
export const keyOf = (path: string) => path.split('/', 1)[0] as string;

export const isWithin = (path: string, outer: string) => `${path}/`.startsWith(`${outer}/`);

export const valueAt = (root: unknown, path: string) =>
  path.split('/').reduce((value, step) => (value as Record<string, unknown> | undefined)?.[step], root);

/** A copy of `root` with `value` at `path`. */
export function withValueAt<Root extends object>(root: Root, path: string, value: unknown): Root {
  const [step = '', ...rest] = path.split('/');
  const inner = rest.length > 0 ? withValueAt(valueAt(root, step) as object, rest.join('/'), value) : value;
  return Object.assign(Array.isArray(root) ? [...root] : { ...root }, { [step]: inner }) as Root;
}

export const asList = <Entry = string>(value: unknown): Entry[] => (Array.isArray(value) ? value : []);

export const pick = <Value>(record: Record<string, Value>, keep: (key: string, value: Value) => boolean) =>
  Object.fromEntries(Object.entries(record).filter(([key, value]) => keep(key, value)));

/** The engine sends an object's keys sorted, and the form adds them in any order. */
const fingerprint = (value: unknown) =>
  JSON.stringify(value, (_, inner) =>
    inner?.constructor === Object ? Object.fromEntries(Object.entries(inner).sort()) : inner,
  );

export const same = (a: unknown, b: unknown) => fingerprint(a) === fingerprint(b);

/** `mine`, with what was added to `base` and removed from it to make `theirs`. */
export function mergeLists(base: unknown, mine: unknown, theirs: unknown): unknown[] {
  const [inBase, inMine, inTheirs] = [base, mine, theirs].map((list) => new Set(asList(list).map(fingerprint)));
  const merged = asList(mine).filter((entry) => inTheirs?.has(fingerprint(entry)) || !inBase?.has(fingerprint(entry)));
  for (const [index, entry] of asList(theirs).entries()) {
    if (!inBase?.has(fingerprint(entry)) && !inMine?.has(fingerprint(entry))) merged.splice(index, 0, entry);
  }
  return merged;
}

/** The same for entries of models. Two for one model become one, since the second would never be used. */
export function mergeModels(...sides: [base: unknown, mine: unknown, theirs: unknown]): Values[] {
  const names = (side: unknown) => asList<Values>(side).map(({ match }) => match);
  return mergeLists(names(sides[0]), names(sides[1]), names(sides[2])).map((name) => {
    const [base = {}, mine, theirs] = sides.map((side) => asList<Values>(side).find(({ match }) => match === name));
    if (!mine || !theirs) return { ...mine, ...theirs };
    const keptByMe = pick(theirs, (key) => key in mine || !(key in base));
    return { ...keptByMe, ...pick(mine, (key, value) => !same(value, base[key])) };
  });
}

/** Whether a setting is a list whose order means nothing, so that two changes to it never conflict. */
export const isSet = (field?: FieldSchema) =>
  field?.type === 'array' && !['command', 'models'].includes(field['x-form'].widget ?? '');
