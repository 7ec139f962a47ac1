// A dsh plugin that acts as the user would, but at an exact moment of the first model stream.

import { randomUUID } from 'node:crypto';

const typed = () => ({
  id: randomUUID(),
  role: 'user',
  content: [{ type: 'text', text: 'Typed by the user.' }],
  source: { kind: 'user' },
});

const actions = {
  stop: (agent) => agent.cancel({ kind: 'user' }),
  queue: (agent) => agent.followup(typed()),
  steer: (agent) => agent.steer(typed()),
};

/** `at` is a chunk type, or `turn-stopping`. That many of them, `skip`, pass first. */
export function apply(ctx, { action, at, skip = 0 }) {
  let seen = 0;
  const act = (agent) => {
    if (seen++ === skip) actions[action](agent);
  };
  async function* watch(options, chunks) {
    for await (const chunk of chunks) {
      if (chunk.type === at) act(ctx.get('agents').get(options.sessionId));
      yield chunk;
    }
  }
  const first = { global: true, prepend: true };
  ctx.on('llm/stream', (options, next) => (options.purpose ? next() : watch(options, next())), first);
  ctx.on('agent/turn-stopping', ({ agent }) => void (at === 'turn-stopping' && act(agent)), first);
}
