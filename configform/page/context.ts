import * as React from 'react';
import { failureText } from './connection.ts';
import type { Draft } from './draft.ts';
import type { Ask, Result, Text } from './protocol.ts';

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

const pollMs = 1500;

/** Runs `load` now, and again and again while `live` and the tab is visible. `load` handles its own failures. */
export function usePoll(load: () => Promise<unknown>, live = true) {
  React.useEffect(() => {
    let timer: number | undefined;
    let ended = false;
    async function poll(first: boolean) {
      if (first || !document.hidden) await load();
      if (live && !ended) timer = window.setTimeout(() => poll(false), pollMs);
    }
    poll(true);
    return () => {
      ended = true;
      window.clearTimeout(timer);
    };
  }, [load, live]);
}

/** Runs a button's request, keeps what went wrong with it, and then calls `refresh`. */
export function useAction(refresh: () => unknown) {
  const [problem, setProblem] = React.useState<Text>();
  async function run(request: Promise<Result>) {
    setProblem(await request.then((result) => result.problem, failureText));
    refresh();
  }
  return [problem, run] as const;
}

export function formatTime(time: string, language: string): string {
  return new Date(time).toLocaleString(language, { dateStyle: 'medium', timeStyle: 'short' });
}
