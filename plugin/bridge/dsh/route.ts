// What the route to a model allows, and a request that differs from the one that dsh built.

import { say } from '../report.ts';
import type { Host, Opened } from '../wire.ts';
import { hasFormat4, PLACEHOLDER } from './messages.ts';
import type { Chunk, Context, Finish, Message, Services, Session, StreamOptions } from './types.ts';

/** dsh retries these itself, and they say nothing against what was sent. */
const PASSING_FAILURES = ['RATE_LIMIT', 'SERVER', 'TIMEOUT', 'TRANSPORT'];

export type RouteFacts = Pick<Host, 'dropsReasoning' | 'mayDemandSignature' | 'canEditHistory' | 'canTurnThinkingOff'>;

export class Routes {
  readonly #ctx: Context;
  /** By provider and model. Looked up in the background, and needed only after several requests. */
  readonly #canThinkOrNot = new Map<string, boolean>();
  readonly #ourRequests = new WeakSet<StreamOptions>();

  constructor(ctx: Context) {
    this.#ctx = ctx;
  }

  isOurRequest(options: StreamOptions): boolean {
    return this.#ourRequests.has(options);
  }

  factsOf(options: StreamOptions, session: Session): RouteFacts {
    const route = this.#llm.listConfigurableProviders().find(({ provider }) => provider === options.provider);
    const isPiAi = route !== undefined && (route.settingsNs.includes('pi-ai') || route.settingsPath[0] === 'providers');
    return {
      // Without its replay state a reply is foreign to pi-ai. Older hosts send its reasoning as text, and newer ones not at all.
      dropsReasoning: isPiAi && hasFormat4(session),
      mayDemandSignature: isPiAi,
      canEditHistory: !signsHistory(options),
      canTurnThinkingOff: this.#hasThinkingSwitch(options) && options.reasoningEffort !== 'off',
    };
  }

  /**
   * Makes the request as the engine wants it. dsh ignores changed options passed to `next`, so it is made anew.
   * If it is refused, dsh's own request goes in its place: a remedy must not be why a turn fails.
   */
  async *send(
    options: StreamOptions,
    messages: readonly Message[],
    { thinkingOff, model }: Opened,
    original: () => AsyncIterable<Chunk>,
  ): AsyncGenerator<Chunk> {
    const changed = { ...options, messages, ...(thinkingOff && { reasoningEffort: 'off' }), ...this.#switchTo(model) };
    this.#ourRequests.add(changed);
    const detour = thinkingOff === true || model !== undefined;
    const chunks = this.#llm.stream(changed);
    let begun = false;
    let refusal: Finish['reason']['failure'];
    for await (const chunk of detour ? asUsualStep(chunks) : chunks) {
      if (!begun && chunk.type === 'usage') continue;
      if (!begun && chunk.type === 'finish' && chunk.reason.kind === 'error') {
        refusal = chunk.reason.failure;
        if (refusal && (detour || !PASSING_FAILURES.includes(refusal.code))) break;
        refusal = undefined;
      }
      begun = true;
      yield chunk;
    }
    if (!refusal) return;
    // A provider's own words may echo the request, so only the code is shown.
    say(`the changed request failed (${refusal.code}), so it is sent as dsh built it.`);
    yield* original();
  }

  get #llm(): Services['llm'] {
    const llm = this.#ctx.get('llm');
    if (!llm) throw new Error('this dsh has no `llm` service');
    return llm;
  }

  /** A model's own id may hold a slash too. Limits chosen for the usual model may not suit this one. */
  #switchTo(name: string | undefined): Partial<StreamOptions> {
    if (name === undefined) return {};
    const provider = this.#llm.listProviders().find(({ id }) => name.startsWith(`${id}/`))?.id;
    const route = provider ? { provider, model: name.slice(provider.length + 1) } : { model: name };
    return { ...route, reasoningEffort: undefined, maxTokens: undefined };
  }

  #hasThinkingSwitch({ provider, model }: StreamOptions): boolean {
    const key = `${provider}/${model}`;
    if (!this.#canThinkOrNot.has(key)) {
      this.#canThinkOrNot.set(key, false);
      this.#llm.resolveModelInfo(provider, model).then(
        ({ reasoning }) => {
          const efforts = reasoning?.efforts ?? [];
          this.#canThinkOrNot.set(key, efforts.length > 1 && efforts.some(({ id }) => id === 'off'));
        },
        () => {},
      );
    }
    return this.#canThinkOrNot.get(key) === true;
  }
}

/** Claude's signatures, and those of any protocol but chat completions, may cover all that came before them. */
function signsHistory({ provider, model, messages }: StreamOptions): boolean {
  const api = messages.findLast(({ source }) => source.replayState)?.source.replayState?.response?.api;
  return /claude|anthropic/i.test(`${provider}/${model}`) || (api !== undefined && api !== 'openai-completions');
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

export function wholeBlock(index: number, type: 'reasoning' | 'text', text: string): Chunk[] {
  return [
    { type: 'block-start', index, blockType: type },
    { type: `${type}-delta`, index, text },
    { type: 'block-end', index, block: { type, text } },
  ];
}
