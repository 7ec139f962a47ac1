// Changes a request after every other plugin has seen it, so that each sees a step once, and as the agent loop's.

import { safely, say } from '../report.ts';
import { PLACEHOLDER } from '../shared/texts.ts';
import type { Opened } from '../wire.ts';
import { wholeBlock } from './chunks.ts';
import { exampleIn, withoutGuesses } from './replay.ts';
import type { SessionState, Sessions } from './sessions.ts';
import type { Chunk, Context, Llm, StreamOptions } from './types.ts';

/** dsh answers these itself, and they say nothing against what was sent. */
const PASSING_FAILURE =
  /^(RATE_LIMIT|SERVER|TIMEOUT|TRANSPORT|EMPTY_RESPONSE|CONTEXT_WINDOW_EXCEEDED|IMAGE_OFFLOAD_REQUIRED)$/;

type Send = (options: StreamOptions, isDetour: boolean) => AsyncIterable<Chunk>;

/** A request that is being watched, on its way to the provider. */
export interface Outgoing {
  readonly options: StreamOptions;
  opened?: Opened;
  /** Ends it at once. Leaving its iterator would wait for the provider's next chunk, and so would dsh's exit. */
  readonly hangUp: AbortSignal;
  /** It has been made. It has not been if another plugin answered it, or chose another model. */
  sent?: boolean;
}

/**
 * `llm/stream` ignores changed options, and a request made anew is no longer the agent loop's. So this wraps what
 * that hook ends in. On a dsh that has no such method, requests go as they are, and those rungs are not offered.
 */
export function interceptRequests(ctx: Context, sessions: Sessions): void {
  ctx.inject(['llm'], (scope) => {
    const { llm } = scope;
    // Read past Cordis's proxy, which would bind it to this plugin.
    const ownMethod = () => Object.getOwnPropertyDescriptor(llm, 'adapterStream')?.value;
    const wrapped: Llm['adapterStream'] = ownMethod() ?? Object.getPrototypeOf(llm).adapterStream;
    if (!wrapped) return;
    const wrapper: typeof wrapped = function (this: Llm, options, ...prepared) {
      const state = options.purpose ? undefined : sessions.find(options.sessionId);
      const outgoing = state?.turn.outgoing;
      const isStep = outgoing?.options.provider === options.provider && outgoing.options.model === options.model;
      // What dsh has prepared holds only for the same model and effort.
      const send: Send = (to, isDetour) => wrapped.call(this, Object.freeze(to), ...(isDetour ? [] : prepared));
      const sent = state && isStep && safely('changing a request', () => change(this, state, outgoing, options, send));
      return sent || wrapped.call(this, options, ...prepared);
    };
    llm.adapterStream = wrapper;
    scope.effect(() => () => {
      if (ownMethod() === wrapper) llm.adapterStream = wrapped;
    });
  });
}

/** Tries the request as the engine wants it, and then with less and less changed: a remedy must not be why a turn fails. */
function change(
  llm: Llm,
  state: SessionState,
  outgoing: Outgoing,
  options: StreamOptions,
  send: Send,
): AsyncIterable<Chunk> {
  const { thinkingOff, model, cleanLoops, cleanNotices } = outgoing.opened ?? {};
  const built = { ...options, signal: AbortSignal.any([outgoing.hangUp, options.signal ?? outgoing.hangUp]) };
  const example = exampleIn(built);
  const safest = withoutGuesses(built, example);
  const usual = example ? safest : built.messages;
  const cleaned = state.cleaning.applyTo(usual);
  const attempts = [...new Set([cleaned, usual, safest])].map((messages) => ({ ...built, messages }));
  const detour = (thinkingOff || model) && {
    ...built,
    messages: cleaned,
    ...(thinkingOff && { reasoningEffort: 'off' }),
    ...switchTo(llm, model),
  };
  if (detour) attempts.unshift(detour);
  outgoing.sent = true;
  if (attempts.length === 1) return send({ ...built, messages: cleaned }, false);

  async function* firstAccepted(): AsyncGenerator<Chunk> {
    for (const attempt of attempts) {
      const chunks = attempt === detour ? asUsualStep(send(attempt, true)) : send(attempt, false);
      let begun = false;
      for await (const chunk of chunks) {
        if (!begun && chunk.type === 'usage') continue;
        const code = !begun && chunk.type === 'finish' && chunk.reason.kind === 'error' && chunk.reason.failure?.code;
        if (code && attempt !== attempts.at(-1) && (attempt === detour || !PASSING_FAILURE.test(code))) {
          // A provider's own words may echo the request, so only the code is shown.
          say(`the changed request failed (${code}), so it is sent without the change.`);
          if (attempt === attempts[0] && (detour || cleanLoops || cleanNotices)) state.guarded.noEffect();
          break;
        }
        // Only once it is accepted without them is it known that the edits were at fault.
        if (!begun && !code && attempt.messages !== cleaned) state.cleaning.forget();
        begun = true;
        yield chunk;
      }
      if (begun) return;
    }
  }
  return firstAccepted();
}

/** A model's own id may hold a slash too. Limits chosen for the usual model may not suit this one. */
function switchTo(llm: Llm, name: string | undefined): Partial<StreamOptions> {
  if (name === undefined) return {};
  const provider = llm.listProviders().find(({ id }) => name.startsWith(`${id}/`))?.id;
  const route = provider ? { provider, model: name.slice(provider.length + 1) } : { model: name };
  return { ...route, reasoningEffort: undefined, maxTokens: undefined };
}

/**
 * Makes a step that ran without thinking, or on another model, fit to be stored as the usual model's.
 * With thinking back on, DeepSeek refuses a call that has no reasoning before it.
 */
async function* asUsualStep(chunks: AsyncIterable<Chunk>): AsyncGenerator<Chunk> {
  let shift: number | undefined;
  for await (const chunk of chunks) {
    if (chunk.type === 'finish') yield { type: 'finish', reason: chunk.reason };
    else if (!('index' in chunk)) yield chunk;
    else {
      if (shift === undefined) {
        const thinks =
          chunk.type === 'block-start' ? chunk.blockType === 'reasoning' : chunk.type === 'reasoning-delta';
        shift = thinks ? 0 : 1;
        if (!thinks) yield* wholeBlock(0, 'reasoning', PLACEHOLDER);
      }
      yield { ...chunk, index: chunk.index + shift };
    }
  }
}
