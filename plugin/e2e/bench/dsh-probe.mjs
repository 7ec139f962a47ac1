// A dsh plugin that pushes chunks through dsh's `llm/stream` hooks.

import { printFigures } from './measure.mjs';

const chunkOf = {
  reasoning: (text) => ({ type: 'reasoning-delta', index: 0, text }),
  arguments: (argumentsDelta) => ({ type: 'tool-call-delta', index: 0, id: 'call', name: 'write', argumentsDelta }),
};

export function apply(ctx) {
  let playing;
  async function* model() {
    for (const chunk of playing) yield chunk;
  }

  let started = false;
  async function* run(options, next) {
    // Registered last, so that it stands where the provider would.
    const remove = ctx.on('llm/stream', (call, rest) => (call.purpose ? rest() : model()), { global: true });
    await printFigures(chunkOf, (chunks) => {
      playing = chunks;
      return ctx.get('llm').stream(options);
    });
    remove();
    yield* next();
  }
  const onStream = (options, next) => {
    if (started || options.purpose) return next();
    started = true;
    return run(options, next);
  };
  ctx.on('llm/stream', onStream, { global: true, prepend: true });
}
