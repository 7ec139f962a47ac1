import * as React from 'react';
import { type Ask, failureText, type Methods } from './connection.ts';
import type { Draft } from './draft.ts';
import type { Observable } from './observable.ts';
import type { Result, Text } from './wire.ts';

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
  /** Changes when the engine comes or goes, or a file breaks or is mended: an earlier failure then means nothing. */
  circumstances: string;
  refresh(): void;
}

export const Live = React.createContext<Live>({ tick: 0, circumstances: '', refresh() {} });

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
  const { circumstances, refresh } = React.useContext(Live);
  const [problem, setProblem] = React.useState<Text>();
  React.useEffect(() => setProblem(undefined), [circumstances]);
  async function run(request: Promise<Result>) {
    setProblem(await request.then((result) => result.problem, failureText));
    refresh();
  }
  return [problem, run] as const;
}

/** For a button after whose click another stands under the pointer: the rest of a double click does nothing. */
export const onceOnly = (act: () => void) => (event: React.MouseEvent) => {
  if (event.detail < 2) act();
};

export const formatNumber = (count: number) => count.toLocaleString('en');

export function formatTime(time: string, language: string): string {
  return new Date(time).toLocaleString(language, { dateStyle: 'medium', timeStyle: 'short' });
}
