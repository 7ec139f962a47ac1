// A dsh plugin that shares `llm/stream` with the guard, in one of the ways that real ones do.

import { appendFileSync } from 'node:fs';
import { join } from 'node:path';
import { isAgentLoopRequest } from '@deepseek-ai/dsh-llm';

/** `first` puts it ahead of the guard. */
export function apply(ctx, { way, first }) {
  const anew = (options) => ctx.get('llm').stream(options);
  const mine = new WeakSet();
  let busy = false;
  const ways = {
    'remembers its request'(options, next) {
      if (mine.has(options)) return next();
      const copy = { ...options };
      mine.add(copy);
      return anew(copy);
    },
    'holds a flag'(options, next) {
      if (busy) return next();
      busy = true;
      try {
        return anew({ ...options });
      } finally {
        busy = false;
      }
    },
    /** Notes for each request whether it is the agent loop's. */
    'counts requests'(options, next) {
      appendFileSync(join(process.env.DSH_HOME, 'seen'), `${isAgentLoopRequest(options)}\n`);
      return next();
    },
  };
  ctx.on('llm/stream', (options, next) => (options.purpose ? next() : ways[way](options, next)), {
    global: true,
    prepend: first,
  });
}
