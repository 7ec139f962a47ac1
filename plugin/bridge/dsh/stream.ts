// The `llm/stream` hook. Any fault on the guard's side leaves the stream as it was.

import { reportFault, safely } from '../report.ts';
import type { Bridge } from './bridge.ts';
import type { Chunk, Delta } from './types.ts';
import { Watch } from './watch.ts';

const EXIT_CHECK_MS = 500;

/** Requests that were cut and have not closed yet. dsh can hang up only at the provider's next chunk. */
let lingering = 0;

/** Once dsh has shut down, it waits for every socket. One that a silent provider holds must not keep it for minutes. */
function exitDespiteLingering(): void {
  const check = setInterval(() => {
    if (lingering === 0) clearInterval(check);
    else if (process.exitCode !== undefined && process.stdout.writableLength === 0) process.exit();
  }, EXIT_CHECK_MS).unref();
}

export function guardStreams(bridge: Bridge): void {
  bridge.ctx.effect(() => exitDespiteLingering);
  bridge.ctx.on(
    'llm/stream',
    (options, next) => {
      // Titles and compactions have a purpose, and no turn to resume.
      const { sessionId, purpose } = options;
      if (!sessionId || purpose || bridge.routes.isOurRequest(options)) return next();
      const watch = safely('guarding a stream', () => {
        const agents = bridge.ctx.get('agents');
        if (!agents) throw new Error('this dsh has no `agents` service');
        const agent = agents.get(sessionId);
        return agent && new Watch(bridge, options, agent);
      });
      return watch ? guarded(watch, next) : next();
    },
    // First in line, so that other plugins see a changed request once.
    { global: true, prepend: true },
  );
}

function passOn(error: unknown): undefined {
  reportFault('guarding a stream', error);
  return undefined;
}

async function* guarded(watch: Watch, next: () => AsyncIterable<Chunk>): AsyncGenerator<Chunk> {
  const { reply } = watch;
  let upstream: AsyncIterator<Chunk> | undefined;
  let reading: Promise<IteratorResult<Chunk>> | undefined;
  const chunkOrSilence = (resolve: (step?: IteratorResult<Chunk>) => void, reject: (error: unknown) => void): void => {
    watch.onSilence = resolve;
    reading?.then(resolve, reject);
  };
  try {
    let closing = await watch.open().catch(passOn);
    if (!closing) upstream = watch.send(next)[Symbol.asyncIterator]();
    while (upstream && !closing) {
      reading ??= upstream.next();
      const step = await new Promise(chunkOrSilence);
      if (step) {
        reading = undefined;
        if (step.done) break;
        const chunk = step.value;
        let held = false;
        try {
          if (chunk.type === 'finish') closing = await watch.finish(chunk);
          else if (isDelta(chunk)) {
            const wait = watch.take(chunk);
            if (wait) await wait;
          } else held = watch.watching && reply.note(chunk);
        } catch (error) {
          watch.abandon();
          passOn(error);
        }
        if (closing || held) continue;
        if (reply.holding) yield* reply.release();
        yield chunk;
      }
      if (watch.proposals.length > 0) closing = safely('cutting a stream', () => watch.interrupt());
    }
    // Leaving the iterator aborts the request. Neither its delay nor its failure may reach the turn.
    lingering++;
    void leave(upstream)
      .catch(() => {})
      .finally(() => lingering--);
    upstream = undefined;
    yield* closing ?? reply.release();
  } catch (error) {
    yield* reply.release();
    throw error;
  } finally {
    safely('closing a stream', () => watch.close());
    await leave(upstream);
  }
}

async function leave(upstream: AsyncIterator<Chunk> | undefined): Promise<void> {
  await upstream?.return?.();
}

function isDelta(chunk: Chunk): chunk is Delta {
  return chunk.type === 'reasoning-delta' || chunk.type === 'text-delta' || chunk.type === 'tool-call-delta';
}
