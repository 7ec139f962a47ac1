import type { Batcher } from '../engine/batcher.ts';
import type { Engine } from '../engine/engine.ts';
import type { Remedy } from '../wire.ts';
import type { Routes } from './route.ts';
import type { Sessions } from './sessions.ts';
import type { Context } from './types.ts';

/** What the hooks share. */
export interface Bridge {
  ctx: Context;
  engine: Engine;
  batcher: Batcher;
  routes: Routes;
  sessions: Sessions;
}

/** What a remedy says goes into the user's log, so it is checked even though it comes from our own engine. */
export function sound(remedy: Remedy | undefined): Remedy | undefined {
  if (!remedy) return undefined;
  const { notice, rewrite, refusal } = remedy;
  const required = notice
    ? [notice.id, notice.summary, ...(notice.parts?.map((part) => part?.text) ?? [undefined])]
    : [];
  const optional = [rewrite?.opening, rewrite?.closing, refusal].filter((text) => text !== undefined);
  return [...required, ...optional].every((text) => typeof text === 'string' && text !== '') ? remedy : undefined;
}
