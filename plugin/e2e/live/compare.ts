// Plays each task without the guard and with it, and adds up what came of them.

import { mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { history } from '../testing/ledger.ts';
import type { Provider, Request } from './provider.ts';
import { askOnce } from './recordings.ts';
import { withSession } from './session.ts';

export const MAX_TASK_REQUESTS = 8;
const REPLAY_PACE = 20;

interface Reply {
  deltas: number;
  /** The provider's count, which comes last: a cut reply has none. */
  tokens?: number;
  finish?: string;
  error?: string;
}

interface Run {
  end: 'finished' | 'ended' | 'unfinished' | 'failed';
  answer: string;
  replies: Reply[];
  remedies: string[];
}

export interface Pair {
  bare: Run;
  guarded: Run;
}

function endOf(code: number | null, answer: string, last?: Reply): Run['end'] {
  if (code !== 0 && answer.includes('[Repeat Guard]')) return 'ended';
  if (!last?.deltas && (!last || last.error)) return 'failed';
  return code === 0 && last?.finish === 'stop' ? 'finished' : 'unfinished';
}

function run(provider: Provider, task: string, isGuarded: boolean, recordings: string): Promise<Run> {
  const replies: Reply[] = [];
  async function* reply(request: Request) {
    const seen: Reply = { deltas: 0 };
    replies.push(seen);
    try {
      for await (const event of askOnce(provider, request, recordings, isGuarded ? REPLAY_PACE : 0)) {
        seen.deltas += Number(event.isDelta);
        seen.tokens = event.tokens || seen.tokens;
        seen.finish ??= event.finish;
        if (seen.deltas > 2 * provider.limit) throw new Error('the provider ignores the output limit');
        yield event;
      }
    } catch (error) {
      if (!request.signal.aborted) seen.error = (error as Error).message;
      throw error;
    }
  }
  return withSession(provider, { isGuarded, maxRequests: MAX_TASK_REQUESTS, reply }, async (dsh) => {
    const { code, stdout } = await dsh.ask(task);
    return { end: endOf(code, stdout, replies.at(-1)), answer: stdout, replies, remedies: history(dsh) };
  });
}

const sum = <T>(items: T[], of: (item: T) => number) => items.reduce((total, item) => total + of(item), 0);

/** A delta may hold several tokens, as in Chinese. A cut reply is counted at the rate of its task's whole ones. */
function tokensOf(pair: Pair, side: keyof Pair): number {
  const whole = pair.bare.replies.filter(({ tokens, deltas }) => tokens && deltas);
  const rate = sum(whole, ({ tokens = 0 }) => tokens) / sum(whole, ({ deltas }) => deltas) || 1;
  return sum(pair[side].replies, ({ tokens, deltas }) => tokens ?? Math.round(deltas * rate));
}

const isChanged = ({ bare, guarded }: Pair) => guarded.remedies.length > 0 || guarded.answer !== bare.answer;

export function summary(pairs: Pair[]): Record<string, object> {
  function row(bareEnd: Run['end']) {
    const group = pairs.filter(({ bare }) => bare.end === bareEnd);
    const ending = (end: Run['end']) => group.filter(({ guarded }) => guarded.end === end).length;
    const [bare, guarded] = [sum(group, (p) => tokensOf(p, 'bare')), sum(group, (p) => tokensOf(p, 'guarded'))];
    return {
      tasks: group.length,
      ...(bareEnd === 'finished'
        ? { finished: ending('finished'), changed: group.filter(isChanged).length }
        : { rescued: ending('finished') }),
      ended: ending('ended'),
      unfinished: ending('unfinished') + ending('failed'),
      'tokens, no guard': bare,
      'tokens, guard': guarded,
      '%': bare && Math.round((100 * guarded) / bare),
    };
  }
  return { healthy: row('finished'), runaway: row('unfinished') };
}

/** Prints a line for each task as it ends, and writes both of its answers into `folder`. */
export async function compare(provider: Provider, tasks: [string, string][], jobs: number, folder: string) {
  const recordings = join(folder, 'replies');
  mkdirSync(recordings, { recursive: true });
  const pairs: Pair[] = [];
  const waiting = tasks.values();
  async function work() {
    for (const [name, task] of waiting) {
      const bare = await run(provider, task, false, recordings);
      const guarded = await run(provider, task, true, recordings);
      const pair = { bare, guarded };
      pairs.push(pair);
      const sides = (['bare', 'guarded'] as const).map((side) => {
        writeFileSync(join(folder, `${name}.${side}.txt`), pair[side].answer);
        return `${pair[side].end.padEnd(10)} ${String(tokensOf(pair, side)).padStart(5)}`;
      });
      const errors = new Set([...bare.replies, ...guarded.replies].flatMap(({ error }) => error ?? []));
      console.log(`${name.padEnd(14)} ${sides.join('  →  ')}  ${[...guarded.remedies, ...errors].join('; ')}`);
    }
  }
  await Promise.all(Array.from({ length: jobs }, work));
  return pairs;
}
