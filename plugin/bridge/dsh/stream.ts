// The `llm/stream` hook. Any fault on the guard's side leaves the stream as it was.

import { safely } from '../report.ts';
import { unreadHistory } from '../shared/texts.ts';
import { passOn, type Step, Watch } from '../shared/watch.ts';
import type { Remedy } from '../wire.ts';
import { Chunks, isDelta } from './chunks.ts';
import { activeGoal, compactionOf, isWaiting } from './host.ts';
import { hasFormat4, shape } from './messages.ts';
import { isSigned, stateFor } from './replay.ts';
import type { Outgoing } from './requests.ts';
import { type Route, routeOf } from './route.ts';
import type { Sessions } from './sessions.ts';
import type { Agent, Chunk, Context, Finish, StreamOptions } from './types.ts';

export function guardStreams(ctx: Context, sessions: Sessions): void {
  async function describe(options: StreamOptions, agent: Agent): Promise<Step & Pick<Route, 'plain'>> {
    const { session } = agent;
    const { turn, title } = sessions.of(session);
    const { model, host, plain } = await routeOf(ctx, options, hasFormat4(session));
    const subagent = session.header.origin === 'subagent';
    const facts = {
      title: title?.slice(0, 1000),
      parent: subagent ? session.header.parentSession : undefined,
      folder: session.header.cwd,
      model,
      turn: turn.number,
      step: turn.step,
      tools: options.tools?.map(({ name }) => name),
      host: {
        ...host,
        subagent,
        headless: ctx.get('headlessStartup') !== undefined,
        goalActive: safely('reading the goal', () => activeGoal(ctx, agent)) !== undefined,
        waiting: safely('listing jobs', () => isWaiting(ctx, agent)),
        canCompact: safely('finding compaction', () => compactionOf(ctx, agent)) !== undefined,
      },
    };
    return { facts, plain, signal: options.signal, unread: (upTo) => unreadHistory(shape, options.messages, upTo) };
  }

  async function* guard(options: StreamOptions, agent: Agent, next: () => AsyncIterable<Chunk>): AsyncGenerator<Chunk> {
    const { guarded, cleaning, turn } = sessions.of(agent.session);
    const hangUp = new AbortController();
    const outgoing: Outgoing = { options, hangUp: hangUp.signal };
    turn.outgoing = outgoing;
    // A resume that has not fired by the next request is stale.
    turn.resume = undefined;
    const step = await describe(options, agent).catch(passOn);
    if (!step) return yield* next();
    const watch = new Watch(guarded, step);
    const { reply } = watch;
    const chunks = new Chunks(reply);

    /** The provider's own replay state would vouch for other words. */
    function finishing(reason: Finish['reason'], own?: Finish['replayState']): Finish {
      if (!step?.plain || !watch.watching || isSigned(own)) return { type: 'finish', reason };
      return { type: 'finish', reason, replayState: stateFor([...reply.blocks.values()], options, own) };
    }

    /** Returns the chunks that end the stream in place of the rest, if the remedy has any. */
    function carryOut(remedy: Remedy | undefined, finish?: Finish): Chunk[] | undefined {
      if (!remedy) return undefined;
      const message = sessions.carryOut(agent, remedy, reply.textOf('reasoning'));
      const hasCalls = reply.calls.length > 0;
      // After calls the turn goes on by itself, and the message follows their results.
      if (!hasCalls) turn.resume = message;
      else if (message) safely('resuming', () => agent.steer(message));
      const reason = (remedy.rewrite?.keepFinish && finish?.reason) || { kind: hasCalls ? 'tool-calls' : 'stop' };
      return remedy.rewrite && chunks.rewritten(finishing(reason, finish?.replayState));
    }

    let upstream: AsyncIterator<Chunk> | undefined;
    let reading: Promise<IteratorResult<Chunk>> | undefined;
    try {
      const opened = await watch.open().catch(passOn);
      const isDetour = Boolean(opened?.thinkingOff || opened?.model);
      let mustBeSent = isDetour || opened?.cleanLoops || opened?.cleanNotices;
      let closing = carryOut(opened?.remedy);
      if (!closing) {
        outgoing.opened = opened;
        await cleaning.update(options.messages, opened, options.signal).catch(passOn);
        upstream = next()[Symbol.asyncIterator]();
      }
      while (upstream && !closing) {
        reading ??= upstream.next();
        const read = await watch.orSilence(reading);
        if (read) {
          reading = undefined;
          if (read.done) break;
          if (mustBeSent && !outgoing.sent) guarded.noEffect();
          mustBeSent = false;
          let chunk = read.value;
          let held = false;
          try {
            if (chunk.type === 'finish') {
              closing = carryOut(await watch.finish(chunk.reason.kind, chunk.reason.failure?.message), chunk);
              if (isDetour && !chunk.replayState && !chunk.reason.failure) chunk = finishing(chunk.reason);
              if (!closing) yield* chunks.releaseAll();
            } else if (watch.watching && isDelta(chunk)) {
              const text = chunk.type === 'tool-call-delta' ? (chunk.argumentsDelta ?? '') : chunk.text;
              const wait = watch.take(chunks.blockOf(chunk), text);
              if (wait) await wait;
            } else held = watch.watching && chunks.note(chunk);
          } catch (error) {
            watch.abandon();
            passOn(error);
            yield* chunks.releaseAll();
          }
          if (closing || held) continue;
          if (chunks.holding) yield* chunks.release();
          yield chunk;
        }
        closing = safely('cutting a stream', () => carryOut(watch.interrupt()));
      }
      // Leaving the iterator aborts the request. Neither its delay nor its failure may reach the turn.
      if (reading) hangUp.abort();
      void leave(upstream).catch(() => {});
      upstream = undefined;
      yield* closing ?? chunks.releaseAll();
    } catch (error) {
      yield* chunks.releaseAll();
      throw error;
    } finally {
      turn.outgoing = undefined;
      safely('closing a stream', () => watch.close());
      await leave(upstream);
    }
  }

  ctx.on(
    'llm/stream',
    (options, next) => {
      // Titles and compactions have a purpose, and no turn to resume.
      const { sessionId, purpose } = options;
      if (!sessionId || purpose) return next();
      const agent = safely('guarding a stream', () => {
        const agents = ctx.get('agents');
        if (!agents) throw new Error('this dsh has no `agents` service');
        return agents.get(sessionId);
      });
      // A plugin that makes the request anew may know it again only while this call lasts.
      return agent && !sessions.of(agent.session).turn.outgoing ? guard(options, agent, next) : next();
    },
    // First in line, so that what is judged is what dsh will store.
    { global: true, prepend: true },
  );
}

async function leave(upstream: AsyncIterator<Chunk> | undefined): Promise<void> {
  await upstream?.return?.();
}
