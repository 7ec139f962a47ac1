// One model request as the engine sees it: opened, fed, perhaps cut, ended.

import type { Feed } from '../engine/batcher.ts';
import { reportFault, safely, say } from '../report.ts';
import type { Opened, Remedy, StepStart } from '../wire.ts';
import { type Bridge, sound } from './bridge.ts';
import { activeGoal, compactionOf } from './host.ts';
import { unreadHistory } from './messages.ts';
import { Reply } from './reply.ts';
import type { Turn } from './sessions.ts';
import type { Agent, Chunk, Delta, Finish, StreamOptions } from './types.ts';

const MAX_UNJUDGED = 256;
/** A loop is cut after this much silence. Until then the next chunk may show that the model has moved on. */
const SILENCE_MS = 1000;

let lastStreamId = 0;

/** Each method that returns chunks returns those that end the stream in place of the rest. */
export class Watch {
  readonly reply = new Reply();
  /** Proposed for the text so far, and applied only if the model is still writing it. */
  proposals: Remedy[] = [];
  /** Called when a proposal should not wait for another chunk. */
  onSilence: (() => void) | undefined;
  readonly #bridge: Bridge;
  readonly #options: StreamOptions;
  readonly #agent: Agent;
  readonly #turn: Turn;
  readonly #request: Omit<StepStart, 'stream'>;
  #feed: Feed | undefined;
  #opened: Opened | undefined;
  #wanted = true;
  #ended = false;
  #log: string | undefined;
  #silence: NodeJS.Timeout | undefined;

  constructor(bridge: Bridge, options: StreamOptions, agent: Agent) {
    const { ctx, routes } = bridge;
    const { session } = agent;
    const { turn, title } = bridge.sessions.of(session);
    this.#bridge = bridge;
    this.#options = options;
    this.#agent = agent;
    this.#turn = turn;
    // A resume that has not fired by the next request is stale.
    turn.resume = undefined;
    const subagent = session.header.origin === 'subagent';
    this.#request = {
      session: session.id,
      title: title?.slice(0, 1000),
      parent: subagent ? session.header.parentSession : undefined,
      model: String(options.model).slice(0, 80),
      turn: turn.number,
      step: turn.step,
      host: {
        subagent,
        headless: ctx.get('headlessStartup') !== undefined,
        goalActive: safely('reading the goal', () => activeGoal(ctx, agent)) !== undefined,
        canCompact: safely('finding compaction', () => compactionOf(ctx, agent)) !== undefined,
        ...(safely('reading the route', () => routes.factsOf(options, session)) ?? { dropsReasoning: true }),
      },
    };
  }

  async open(): Promise<Chunk[] | undefined> {
    const { waits } = this.#turn;
    const opening = this.#join(false);
    const opened = opening && (await waits.wait(opening));
    const connection = this.#feed?.connection;
    if (!opened || !connection) return undefined;
    if (opened.remedy) return this.#apply(opened.remedy);

    const { session } = this.#agent;
    const { messages } = this.#options;
    const { sessions } = this.#bridge;
    if (opened.cleanNotices) sessions.cleaningOf(session).dropNotices(messages);
    if (opened.cleanLoops) await waits.wait(sessions.cleaningOf(session).findLoops(connection, session.id, messages));
    this.#opened = opened;
    return undefined;
  }

  /** Makes the request: dsh's own, unless the engine has asked for a change. */
  send(original: () => AsyncIterable<Chunk>): AsyncIterable<Chunk> {
    const opened = this.#opened;
    const options = this.#options;
    const state = this.#bridge.sessions.of(this.#agent.session);
    const cleaned = opened?.sendCleaned
      ? safely('cleaning the context', () => state.cleaning?.applyTo(options.messages))
      : undefined;
    const messages = cleaned ?? options.messages;
    if (!opened || (messages === options.messages && !opened.thinkingOff && !opened.model)) return original();
    return this.#bridge.routes.send(options, messages, opened, () => {
      if (!opened.thinkingOff && !opened.model) state.cleaning = undefined;
      return original();
    });
  }

  /** Lets the rest of the stream pass. */
  abandon(): void {
    this.#wanted = false;
    this.proposals = [];
  }

  get watching(): boolean {
    return this.#wanted && !this.reply.opaque;
  }

  /**
   * Takes a delta before dsh does, and returns a wait if too much text would otherwise pass unjudged.
   * This runs for every few characters, so it usually makes no promise and no request.
   */
  take(delta: Delta): Promise<unknown> | undefined {
    if (!this.watching) return undefined;
    const added = this.reply.append(delta);
    if (!this.#feed?.connection.alive) void this.#join(true);
    else this.#feed.unjudged += added;
    const feed = this.#feed;
    if (!feed) return undefined;
    this.#bridge.batcher.sendSoon(feed);
    if (feed.unjudged <= MAX_UNJUDGED || !this.#turn.waits.remains()) return undefined;
    return this.#turn.waits.wait(this.#bridge.batcher.sendNow(feed));
  }

  /** Applies the proposal for the block that is being written. A flood of calls has no one block. */
  interrupt(): Chunk[] | undefined {
    const { current } = this.reply;
    const fits = ({ cut }: Remedy): boolean => (cut ? cut.block === current?.block : current?.where === 'arguments');
    const remedy = current && !current.end ? this.proposals.find(fits) : undefined;
    this.proposals = this.proposals.filter((other) => other !== remedy);
    return remedy && this.#apply(remedy);
  }

  async finish({ reason }: Finish): Promise<Chunk[] | undefined> {
    const feed = this.#leaveFeed();
    if (!feed) return undefined;
    if (this.watching) void this.#bridge.batcher.sendNow(feed);
    const end = this.watching ? { finish: reason.kind, failure: reason.failure?.message?.slice(0, 1000) } : {};
    const verdict = await this.#turn.waits.wait(feed.connection.request('step/end', { stream: feed.id, ...end }));
    return verdict?.remedy && this.#apply(verdict.remedy);
  }

  close(): void {
    clearTimeout(this.#silence);
    const feed = this.#leaveFeed();
    feed?.connection.request('step/end', { stream: feed.id }).catch(() => {});
    // Said last: until the finish, headless dsh is in the middle of a line of reasoning on stderr.
    if (this.#log) say(this.#log);
  }

  /** Returns the feed once, to whichever of `finish` and `close` comes first. */
  #leaveFeed(): Feed | undefined {
    const feed = this.#ended ? undefined : this.#feed;
    this.#ended = true;
    if (feed) this.#bridge.batcher.forget(feed);
    return feed;
  }

  /** Opens the stream with the running engine. One that has restarted is sent the reply again from its start. */
  #join(rejoined: boolean): Promise<Opened | undefined> | undefined {
    const connection = this.#bridge.engine.connectionFor('llm/stream');
    const sources = this.reply.blocks;
    const feed = connection && { id: ++lastStreamId, connection, sources, unjudged: 0, propose: this.#propose };
    this.#feed = feed;
    this.proposals = [];
    if (!feed) return undefined;
    for (const block of sources.values()) {
      block.unsent = block.text;
      feed.unjudged += block.text.length;
    }
    return feed.connection.request('step/open', { ...this.#request, stream: feed.id, rejoined }).then(
      (opened) => {
        this.#wanted &&= opened.watch;
        const { session } = this.#request;
        const history =
          opened.watch &&
          safely('reading the history', () => unreadHistory(session, this.#options.messages, opened.readUpTo));
        if (history) feed.connection.notify('history/read', history);
        return opened;
      },
      (error: unknown) => {
        if (feed.connection.alive) {
          this.#wanted = false;
          reportFault('guarding a stream', error);
        }
        return undefined;
      },
    );
  }

  readonly #propose = (remedy: Remedy): void => {
    this.proposals.push(remedy);
    if (this.#ended) return;
    clearTimeout(this.#silence);
    this.#silence = setTimeout(() => this.onSilence?.(), SILENCE_MS);
  };

  #apply(proposed: Remedy): Chunk[] | undefined {
    const { reply } = this;
    const remedy = sound(proposed);
    const connection = this.#feed?.connection;
    // After Stop, or an unload, no resume could follow a cut.
    const stopped = this.#options.signal?.aborted === true || this.#bridge.engine.stopped;
    if (!remedy || !connection || stopped || (remedy.rewrite && !reply.canRewrite(remedy))) return undefined;

    const turn = this.#turn;
    const excerpt = remedy.cut && reply.excerpt(remedy.cut);
    if (remedy.notice?.holdAnswer) turn.heldAnswer = reply.textOf('answer');
    const closing = remedy.rewrite && reply.rewrite(remedy, turn.heldAnswer ?? '');
    const reasoning = reply.textOf('reasoning');
    const message = this.#bridge.sessions.apply(this.#agent, connection, remedy, { ...excerpt, reasoning });
    this.#log = remedy.log;
    const lastCall = reply.calls.at(-1)?.callId;
    if (remedy.refusal && lastCall) turn.stoppedCall = { id: lastCall, refusal: remedy.refusal };
    // After calls the turn goes on by itself, and the message follows their results.
    if (lastCall === undefined) turn.resume = message;
    else if (message) safely('resuming', () => this.#agent.steer(message));
    return closing;
  }
}
