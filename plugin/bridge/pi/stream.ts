// Stands between pi and the provider for each of the agent's requests. Any fault on the guard's side leaves the stream as it was.

import { createAssistantMessageEventStream } from '@earendil-works/pi-ai';
import { messageOf, safely } from '../report.ts';
import { unreadHistory } from '../shared/texts.ts';
import { passOn, Watch } from '../shared/watch.ts';
import type { Remedy } from '../wire.ts';
import {
  asUsualStep,
  callIdOf,
  dropsReasoning,
  emptyMessage,
  hasNotFailed,
  rewritten,
  WHERE,
  wordsIn,
} from './messages.ts';
import { factsOf, type Request, send } from './route.ts';
import type { Session } from './session.ts';
import type { Assistant, BlockEvent, LastEvent, StreamEvent, StreamFunction } from './types.ts';

const FINISHES: Record<string, string | undefined> = { toolUse: 'tool-calls', length: 'max-tokens' };

/**
 * Guards the session's next request, and returns a function that says whether one came. The provider is wrapped in
 * place, for that request alone: `registerProvider` would displace another extension's registration, and serves one protocol.
 */
export function guardNextRequest(session: Session): () => boolean {
  const { model: chosen, modelRegistry } = session.ctx;
  // A virtual model is routed to any of the real ones.
  const models = chosen && chosen.api !== 'pi-virtual' ? [chosen] : modelRegistry.getAvailable();
  let state: 'waiting' | 'taken' | 'missed' = 'waiting';
  const undo: (() => void)[] = [];
  const release = (as: typeof state): boolean => {
    if (state === 'waiting') state = as;
    for (const restore of undo.splice(0)) restore();
    return state === 'taken';
  };
  for (const id of new Set(models.map(({ provider }) => provider))) {
    const provider = modelRegistry.getProvider(id);
    if (!provider) continue;
    const own = provider.streamSimple;
    const stream = own.bind(provider);
    const wrapped: StreamFunction = (model, context, options) => {
      if (state !== 'waiting' || options?.sessionId !== session.id) return stream(model, context, options);
      release('taken');
      const request = { model, context, options, stream };
      return safely('guarding a stream', () => guard(session, request)) ?? stream(model, context, options);
    };
    provider.streamSimple = wrapped;
    undo.push(() => {
      if (provider.streamSimple === wrapped) provider.streamSimple = own;
    });
  }
  return () => release('missed');
}

function guard(session: Session, request: Request): AsyncIterable<StreamEvent> {
  const { model, context, options } = request;
  const { signal } = options;
  const out = createAssistantMessageEventStream<StreamEvent>();
  const unread = (readUpTo?: string) => unreadHistory(session.shape, context.messages, readUpTo);
  const watch = new Watch(session, { facts: factsOf(session, request), unread, signal });
  const { reply } = watch;
  const hangUp = new AbortController();
  const fitted = (step: Assistant): Assistant => asUsualStep(step, model, context.messages);
  let message = emptyMessage(model);

  /** Returns the event that ends the stream in place of the rest, if the remedy has one. */
  function carryOut(remedy: Remedy | undefined, finish?: string): LastEvent | undefined {
    if (!remedy) return undefined;
    const hasCalls = reply.calls.length > 0;
    session.carryOut(remedy, hasCalls, reply.textOf('reasoning'));
    if (!remedy.rewrite) return undefined;
    // A call that met the output limit may be incomplete, and unless it is refused only this reason keeps pi from running it.
    const atLimit = finish === 'length' && (hasCalls ? !remedy.refusal : remedy.rewrite.keepFinish);
    const reason = atLimit ? 'length' : hasCalls ? 'toolUse' : 'stop';
    return { type: 'done', reason, message: { ...fitted(rewritten(message, reply)), stopReason: reason } };
  }

  function take({ type, contentIndex, delta, partial }: BlockEvent): Promise<unknown> | undefined {
    message = partial;
    const content = partial.content[contentIndex];
    if (!content || !watch.watching) return undefined;
    const where = WHERE[content.type];
    const callId = content.id && dropsReasoning(partial.api) ? callIdOf(content) : content.id;
    const block = where && reply.block(contentIndex, where, callId, content.name);
    if (!block) reply.opaque = true;
    else if (delta !== undefined) return watch.take(block, delta);
    else if (type.endsWith('_end'))
      reply.end(block, wordsIn(content) ?? (block.text || JSON.stringify(content.arguments)));
    else reply.current = undefined;
    return undefined;
  }

  async function finish(last: LastEvent, detour: boolean): Promise<LastEvent> {
    message = last.type === 'done' ? last.message : last.error;
    // Some providers send blocks in the last message alone.
    if (last.type === 'done')
      for (const contentIndex of message.content.keys()) take({ type: 'text_end', contentIndex, partial: message });
    const remedy = await watch.finish(FINISHES[last.reason] ?? last.reason, message.errorMessage);
    return (
      carryOut(remedy, last.reason) ?? (detour && last.type === 'done' ? { ...last, message: fitted(message) } : last)
    );
  }

  async function run(): Promise<LastEvent> {
    const opened = await watch.open().catch(passOn);
    const ending = safely('ending a turn', () => carryOut(opened?.remedy));
    if (ending) return ending;
    await session.cleaning.update(context.messages, opened, signal).catch(passOn);
    const cuttable = { ...options, signal: AbortSignal.any(signal ? [signal, hangUp.signal] : [hangUp.signal]) };
    const events =
      safely('changing a request', () => send(session, { ...request, options: cuttable }, opened)) ??
      request.stream(model, context, cuttable);
    const upstream = events[Symbol.asyncIterator]();
    for (let reading = upstream.next(); ; ) {
      const next = await watch.orSilence(reading);
      const event = next?.done ? await resultOf(events) : next?.value;
      if (event?.type === 'done' || event?.type === 'error')
        return (await finish(event, Boolean(opened?.thinkingOff || opened?.model)).catch(passOn)) ?? event;
      try {
        if (event) {
          out.push(event);
          reading = upstream.next();
          const wait = take(event);
          if (wait) await wait;
        }
        const cut = carryOut(watch.interrupt());
        if (cut) hangUp.abort();
        if (cut) return cut;
      } catch (error) {
        watch.abandon();
        passOn(error);
      }
    }
  }

  // What the provider throws is reported as pi itself would report it.
  const failed = (error: unknown): LastEvent => {
    const reason = signal?.aborted ? 'aborted' : 'error';
    return { type: 'error', reason, error: { ...message, stopReason: reason, errorMessage: messageOf(error) } };
  };
  void run()
    .catch(failed)
    .then((last) => {
      out.push(last);
      safely('closing a stream', () => watch.close());
    });
  return out;
}

/** A provider may end its stream with a result and no last event. */
async function resultOf(events: AsyncIterable<StreamEvent>): Promise<LastEvent> {
  const message = await (events as typeof events & { result(): Promise<Assistant> }).result();
  const reason = message.stopReason ?? 'stop';
  return hasNotFailed(message) ? { type: 'done', reason, message } : { type: 'error', reason, error: message };
}
