import * as React from 'react';
import { type Ask, failureText, type Methods, noEngine } from './connection.ts';
import type { Draft } from './draft.ts';
import type { Observable } from './observable.ts';
import type { Choice, ListedModel, Result, Text } from './wire.ts';

export interface PageContext {
  ask: Ask;
  draft: Draft;
  language: keyof Text;
  say(text: Text): string;
}

export const Page = React.createContext<PageContext | undefined>(undefined);

export function usePage(): PageContext {
  const page = React.useContext(Page);
  if (!page) throw new Error('usePage needs a Page provider');
  return page;
}

/** What the nearest feed last brought. */
export interface Live {
  /** Another value after each poll. */
  tick: unknown;
  /** What is wrong now, such as an engine that is away or a broken file. */
  troubles: string[];
  refresh(): void;
}

export const Live = React.createContext<Live>({ tick: 0, troubles: [], refresh() {} });

/** Calls `forget` when a trouble ends, since an earlier failure then means nothing. One that begins may explain it. */
export function useWhenMended(forget: () => void) {
  const { troubles } = React.useContext(Live);
  const earlier = React.useRef(troubles);
  React.useEffect(() => {
    if (!troubles.includes(noEngine) && earlier.current.some((trouble) => !troubles.includes(trouble))) forget();
    earlier.current = troubles;
  });
}

export function useObserved<State>(source: Observable<State>): State {
  const subscribe = React.useCallback((listener: () => void) => source.subscribe(listener), [source]);
  return React.useSyncExternalStore(subscribe, () => source.state);
}

/** The latest answer to a request, which is sent again with each poll. The status explains a failure. */
export function useAnswer<Method extends keyof Methods>(method: Method, params: Methods[Method][0]) {
  const { ask } = usePage();
  const { tick } = React.useContext(Live);
  const [answer, setAnswer] = React.useState<{ round: number; value?: Methods[Method][1] }>({ round: 0 });
  const asked = React.useRef(0);
  const request = JSON.stringify(params);
  React.useEffect(() => {
    const round = ++asked.current;
    ask(method, JSON.parse(request)).then(
      (value) => setAnswer((shown) => (shown.round < round ? { round, value } : shown)),
      () => {},
    );
  }, [ask, method, request, tick]);
  return answer.value;
}

/** Runs a button's request, and keeps what went wrong with it for as long as that can still be true. */
export function useAction() {
  const { refresh } = React.useContext(Live);
  const [problem, setProblem] = React.useState<Text>();
  useWhenMended(() => setProblem(undefined));
  async function run(request: Promise<Result>) {
    const problem = await request.then((result) => result.problem, failureText);
    setProblem(problem);
    refresh();
    return !problem;
  }
  return [problem, run] as const;
}

/** For a button after whose click another stands under the pointer: the rest of a double click does nothing. */
export const ignoringDoubleClick = (act: () => void) => (event: React.MouseEvent) => {
  if (event.detail < 2) act();
};

/** A model goes by its id, which logs hold too, and with its provider only where two offer it. */
export const modelChoices = (models: ListedModel[] = []): Choice[] =>
  models.map(({ id, provider, name = id }) => {
    const shared = models.filter((other) => other.id === id).length > 1;
    const shown = shared ? `${name} (${provider})` : name;
    return { id: shared ? `${provider}/${id}` : id, name: { en: shown, zh: shown } };
  });

/** A prop that dsh gives every slot: a hook on the list in its sidebar. */
export interface SlotProps {
  useSessions?<Picked>(pick: (list: { byId: Record<string, { title?: string; blank?: boolean }> }) => Picked): Picked;
}

export const formatNumber = (count: number) => count.toLocaleString('en');

export function formatTime(time: string, language: string): string {
  return new Date(time).toLocaleString(language, { dateStyle: 'medium', timeStyle: 'short' });
}
