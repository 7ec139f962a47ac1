// A stand-in for dsh around the real bridge and the real engine, for tests and benchmarks of many streams.

import { execFileSync } from 'node:child_process';
import { join } from 'node:path';
import { ROOT, scratchFolder } from '../../e2e/testing/dsh.ts';
import type { Chunk } from '../dsh/types.ts';
import { apply } from '../index.ts';

export function buildEngine(): string {
  const path = join(scratchFolder(), `dsh-repeat-guard${process.platform === 'win32' ? '.exe' : ''}`);
  execFileSync('go', ['build', '-trimpath', '-ldflags=-s -w', '-o', path, '.'], { cwd: ROOT });
  return path;
}

export async function startBridge(engine: string) {
  process.env.REPEAT_GUARD_ENGINE = engine;
  const home = scratchFolder();
  const listeners = new Map();
  const agents = new Map();
  const llm = {
    listConfigurableProviders: () => [],
    resolveModelInfo: async () => ({}),
    adapterStream: (options) => options.provide(options.messages, options.signal),
  };
  const services = { agents: Object.assign(agents, { list: () => [] }), llm, dshHomePath: () => home };
  const cleanUps = [];
  const effect = (setUp) => cleanUps.push(setUp());
  // The engine's pipes do not hold the process open; in dsh the request's socket does.
  const alive = setInterval(() => {}, 1 << 30);
  await apply({
    get: (name) => services[name],
    on: (name, listener) => listeners.set(name, listener),
    inject: ([name], use) => name === 'llm' && use({ llm, effect }),
    effect,
  });

  let sessions = 0;
  return {
    stop: () => Promise.all(cleanUps.map((cleanUp) => cleanUp())).finally(() => clearInterval(alive)),
    session() {
      const session = { id: `session-${++sessions}`, header: { version: 4 } };
      const steers = [];
      const agent = { session, inbox: { nextTurn: [], nextStep: [] }, steer: (message) => steers.push(message) };
      const { signal } = new AbortController();
      agents.set(session.id, agent);
      return {
        steers,
        /** `upstream` may be a function of the messages that are sent, and the request's signal. */
        stream(upstream, messages = []): AsyncIterable<Chunk> {
          const provide = typeof upstream === 'function' ? upstream : () => upstream;
          const options = { sessionId: session.id, provider: 'p', model: 'm', messages, signal, provide };
          return listeners.get('llm/stream')(options, () => llm.adapterStream(options));
        },
        stopping: () => listeners.get('agent/turn-stopping')({ agent, signal }),
        dispose() {
          agents.delete(session.id);
          listeners.get('session/disposed')(session);
        },
      };
    },
  };
}

export function* deltas(text: string, size = 4, index = 0, type = 'reasoning-delta'): Iterable<Chunk> {
  for (let at = 0; at < text.length; at += size) yield { type, index, text: text.slice(at, at + size) } as Chunk;
}

export async function* burst(chunks: Iterable<Chunk>): AsyncIterable<Chunk> {
  for (const chunk of chunks) yield chunk;
}

/** Sentences of made-up words, which no rule takes for a loop. */
export function prose(length: number, seed = 1): string {
  let state = seed;
  const below = (bound: number) => {
    state = (Math.imul(state, 1664525) + 1013904223) >>> 0;
    return (state >>> 8) % bound;
  };
  const words = [];
  for (let size = 0; size < length; size += words.at(-1).length) {
    const letters = Array.from({ length: 2 + below(7) }, () => 97 + below(26));
    words.push(String.fromCharCode(...letters) + (below(14) ? ' ' : below(4) ? '. ' : '.\n\n'));
  }
  return words.join('').slice(0, length);
}
