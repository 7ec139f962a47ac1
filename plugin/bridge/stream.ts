// The `llm/stream` hook. Any fault on the guard's side leaves the stream as it was.

import type { Chunk } from './dsh.ts';
import { reportFault, safely } from './report.ts';
import { type Bridge, Watch } from './watch.ts';

export function guardStreams(bridge: Bridge): void {
  bridge.ctx.on(
    'llm/stream',
    (options, next) => {
      // Titles and compactions have a purpose, and no turn to resume.
      const { sessionId, purpose } = options;
      if (!sessionId || purpose) return next();
      const watch = safely('guarding a stream', () => {
        const agents = bridge.ctx.get('agents');
        if (!agents) throw new Error('this dsh has no `agents` service');
        const agent = agents.get(sessionId);
        return agent && new Watch(bridge, options, agent);
      });
      return watch ? guarded(watch, next) : next();
    },
    { global: true },
  );
}

function passOn(error: unknown): undefined {
  reportFault('guarding a stream', error);
  return undefined;
}

async function* guarded(watch: Watch, next: () => AsyncIterable<Chunk>): AsyncGenerator<Chunk> {
  let upstream: AsyncIterator<Chunk> | undefined;
  try {
    let closing = await watch.open().catch(passOn);
    if (!closing) upstream = next()[Symbol.asyncIterator]();
    let faulty = false;
    while (upstream && !closing) {
      const step = await upstream.next();
      if (step.done) return;
      const chunk = step.value;
      let block: ReturnType<Watch['take']>;
      try {
        block = faulty ? undefined : watch.take(chunk);
        const wait = block && watch.catchUp();
        if (wait) await wait;
        if (!faulty && chunk.type === 'finish') closing = await watch.finish(chunk);
      } catch (error) {
        faulty = true;
        passOn(error);
      }
      if (closing) break;
      yield chunk;
      if (block?.cut) {
        const proposed = block;
        closing = safely('cutting a stream', () => watch.cut(proposed));
      }
    }
    // Leaving the iterator aborts the request. Neither its delay nor its failure may reach the turn.
    void leave(upstream).catch(() => {});
    upstream = undefined;
    yield* closing ?? [];
  } finally {
    safely('closing a stream', () => watch.close());
    await leave(upstream);
  }
}

async function leave(upstream: AsyncIterator<Chunk> | undefined): Promise<void> {
  await upstream?.return?.();
}
