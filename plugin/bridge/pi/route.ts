// What the route to a model allows, and a request that differs from the one that pi built.

import { say } from '../report.ts';
import { signsHistory } from '../shared/signatures.ts';
import { offSaysNothing } from '../shared/thinking.ts';
import type { Step } from '../shared/watch.ts';
import type { Opened } from '../wire.ts';
import { dropsReasoning, hasNotFailed } from './messages.ts';
import type { Session } from './session.ts';
import type { Message, Model, StreamEvent, StreamFunction, StreamOptions } from './types.ts';

/** One call of a provider's `streamSimple`, not made yet. */
export interface Request {
  model: Model;
  context: { messages: readonly Message[] };
  options: StreamOptions;
  stream: StreamFunction;
}

/** pi has no goals, subagents or jobs of its own, and compacts only a session's beginning, so those rungs are not offered. */
export function factsOf(session: Session, { model, options }: Request): Step['facts'] {
  const { id, provider, name, api, thinkingLevelMap } = model;
  const hasSwitch = thinkingLevelMap?.off !== null && !offSaysNothing(model);
  return {
    title: session.ctx.sessionManager.getSessionName()?.slice(0, 1000),
    folder: session.ctx.cwd,
    model: { id: id.slice(0, 80), provider, name },
    turn: session.turnNumber + 1,
    step: ++session.step,
    tools: session.pi.getActiveTools(),
    host: {
      headless: session.headless,
      dropsReasoning: dropsReasoning(api),
      // A gateway on chat completions may stand before any model.
      mayDemandSignature: provider !== 'deepseek',
      canEditHistory: !signsHistory(provider, id, api),
      canTurnThinkingOff: hasSwitch && options.reasoning !== undefined,
    },
  };
}

/** Makes the request as the engine wants it. If it fails, pi's own goes in its place: a remedy must not be why a turn fails. */
export function send(session: Session, request: Request, opened: Opened | undefined): AsyncIterable<StreamEvent> {
  const { model, context, options, stream } = request;
  // Nothing may be moved into a reply that is not sent.
  const sent = context.messages.filter(hasNotFailed);
  const messages = session.cleaning.applyTo(sent);
  const detour = opened?.thinkingOff || opened?.model;
  if (messages === sent && !detour) return stream(model, context, options);

  return (async function* () {
    const changed = { ...context, messages };
    const events = opened?.model
      ? onFallback(session, opened.model, { ...request, context: changed })
      : stream(model, changed, opened?.thinkingOff ? { ...options, reasoning: undefined } : options);
    let begun = false;
    for await (const event of events) {
      if (!begun && event.type === 'error' && event.reason === 'error') break;
      begun = true;
      yield event;
    }
    if (begun) return;
    say('the changed request failed, so it is sent as pi built it.');
    session.noEffect();
    for await (const event of stream(model, context, options)) {
      // If this one fails as well, the cleaning was not the cause.
      if (event.type === 'start' && !detour) session.cleaning.forget();
      yield event;
    }
  })();
}

/** A model's own id may hold a slash too. The key and headers in the options are the usual provider's, and stay with it. */
function onFallback(
  { ctx }: Session,
  name: string,
  { model, context, options }: Request,
): AsyncIterable<StreamEvent> | [] {
  const models = ctx.modelRegistry.getAvailable();
  const fallback =
    models.find(({ provider, id }) => `${provider}/${id}` === name) ??
    models.find(({ provider, id }) => provider === model.provider && id === name);
  const withoutKey = { ...options, apiKey: undefined, headers: undefined, env: undefined, maxTokens: undefined };
  return fallback ? ctx.modelRegistry.streamSimple(fallback, context, withoutKey) : [];
}
