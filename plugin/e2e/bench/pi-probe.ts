// A pi extension that pushes chunks through pi's model registry. It loads the guard itself, to announce each request to it.

import { printFigures } from './measure.mjs';

const reply = (block) => ({ role: 'assistant', api: 'openai-completions', content: [block], stopReason: 'stop' });
const [thought, call] = [
  reply({ type: 'thinking', thinking: '' }),
  reply({ type: 'toolCall', id: 'call', name: 'write' }),
];
const chunkOf = {
  reasoning: (delta) => ({ type: 'thinking_delta', contentIndex: 0, delta, partial: thought }),
  arguments: (delta) => ({ type: 'toolcall_delta', contentIndex: 0, delta, partial: call }),
};

export default async function (pi) {
  const handlers = {};
  if (process.env.PROBE_GUARD) {
    const { default: guard } = await import(process.env.PROBE_GUARD);
    const on = (name, handler) => {
      handlers[name] = handler;
      pi.on(name, handler);
    };
    guard({ ...pi, on });
  }

  pi.on('before_agent_start', async (_, ctx) => {
    const provider = ctx.modelRegistry.getProvider(ctx.model.provider);
    const { streamSimple } = provider;
    await printFigures(chunkOf, async (chunks) => {
      provider.streamSimple = async function* () {
        for (const chunk of chunks) yield chunk;
        yield { type: 'error', reason: 'aborted', error: thought };
      };
      await handlers.context?.({ messages: [] }, ctx);
      return ctx.modelRegistry.streamSimple(
        ctx.model,
        { messages: [] },
        { sessionId: ctx.sessionManager.getSessionId() },
      );
    });
    provider.streamSimple = streamSimple;
  });
}
