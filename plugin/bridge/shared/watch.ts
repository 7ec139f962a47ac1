// One model request as the engine sees it: opened, fed, perhaps cut, ended.

import type { Feed } from '../engine/batcher.ts';
import { reportFault, safely } from '../report.ts';
import type { History, Opened, Remedy, StepStart } from '../wire.ts';
import { type Block, Reply } from './reply.ts';
import type { GuardedSession, Turn } from './session.ts';
import { isBlank, sound } from './texts.ts';

const MAX_UNJUDGED = 256;
/** A loop is cut after this much silence. Until then the next chunk may show that the model has moved on. */
const SILENCE_MS = 1000;

let lastStreamId = 0;

/** For a fault on the guard's side: it is reported, and the stream goes on. */
export function passOn(error: unknown): undefined {
  reportFault('guarding a stream', error);
  return undefined;
}

export interface Step {
  facts: Omit<StepStart, 'stream' | 'session' | 'held' | 'rejoined'>;
  unread(readUpTo?: string): Omit<History, 'session'> | undefined;
  /** The user's Stop. */
  signal?: AbortSignal;
}

/**
 * Every remedy that a method returns has been confirmed, and applied to `reply`. The caller delivers its notice.
 * If it has a rewrite, the caller ends the stream with the reply's blocks as they now are.
 */
export class Watch {
  readonly reply = new Reply();
  readonly #session: GuardedSession;
  readonly #step: Step;
  readonly #turn: Turn;
  /** Proposed for the text so far, and applied only if the model is still writing it. */
  #proposals: Remedy[] = [];
  #feed: Feed | undefined;
  #wanted = true;
  #ended = false;
  #applied: Remedy | undefined;
  #silence: NodeJS.Timeout | undefined;
  #onSilence: (() => void) | undefined;

  constructor(session: GuardedSession, step: Step) {
    this.#session = session;
    this.#step = step;
    this.#turn = session.turn;
  }

  /** Says how to make the request, unless the engine is down or late. A remedy takes the request's place. */
  async open(): Promise<Opened | undefined> {
    const opening = this.#join(false);
    const opened = opening && (await this.#turn.waits.wait(opening));
    if (opened) return { ...opened, remedy: this.#apply(opened.remedy) };
    void opening?.then((late) => {
      if (late?.cleanLoops || late?.cleanNotices || late?.thinkingOff || late?.model) this.#session.noEffect();
    });
    return undefined;
  }

  /** Lets the rest of the stream pass. */
  abandon(): void {
    this.#wanted = false;
    this.#proposals = [];
  }

  /** While this holds, `reply` must be given every block. */
  get watching(): boolean {
    return (this.#wanted || this.#turn.held !== undefined) && !this.reply.opaque;
  }

  /** Resolves to the provider's next chunk, or to undefined if a proposal should wait for it no longer. */
  orSilence<Chunk>(reading: Promise<Chunk>): Promise<Chunk | undefined> {
    return new Promise((resolve, reject) => {
      this.#onSilence = resolve as () => void;
      reading.then(resolve, reject);
    });
  }

  /**
   * Takes a delta before the agent does, and returns a wait if too much text would otherwise pass unjudged.
   * This runs for every few characters, so it usually makes no promise and no request.
   */
  take(block: Block, text: string): Promise<unknown> | undefined {
    this.reply.current = block;
    if (block.whole) return undefined;
    block.text += text;
    if (!this.#wanted) return undefined;
    block.unsent += text;
    if (!this.#feed?.connection.alive) void this.#join(true);
    else this.#feed.unjudged += text.length;
    const feed = this.#feed;
    if (!feed) return undefined;
    const { batcher } = this.#session.engine;
    batcher.sendSoon(feed);
    if (feed.unjudged <= MAX_UNJUDGED || !this.#turn.waits.remains()) return undefined;
    return this.#turn.waits.wait(batcher.sendNow(feed));
  }

  /** Applies the proposal for the block that is being written, after a chunk or a silence. A flood of calls has no one block. */
  interrupt(): Remedy | undefined {
    const { current } = this.reply;
    if (this.#proposals.length === 0 || this.#ended || !current || current.whole) return undefined;
    const remedy = this.#proposals.find(({ cut }) =>
      cut ? cut.block === current.block : current.where === 'arguments',
    );
    this.#proposals = this.#proposals.filter((other) => other !== remedy);
    return this.#apply(remedy);
  }

  /** `finish` is `stop`, `tool-calls`, `max-tokens`, `error` or `aborted`. */
  async finish(finish: string, failure?: string): Promise<Remedy | undefined> {
    const judged = this.#wanted && !this.reply.opaque;
    // An engine that started after the last delta has not seen the reply.
    if (judged && !this.#ended && !this.#feed?.connection.alive) void this.#join(true);
    const feed = this.#leaveFeed();
    if (feed && judged) void this.#session.engine.batcher.sendNow(feed);
    const end = judged ? { finish, failure: failure?.slice(0, 1000) } : {};
    const asked = feed?.connection.request('step/end', { stream: feed.id, ...end });
    const verdict = asked && (await this.#turn.waits.wait(asked));
    const applied = this.#apply(verdict?.remedy);
    if (applied || this.reply.calls.length > 0 || (finish !== 'stop' && finish !== 'max-tokens')) return applied;
    // The turn's last reply. If the engine let it stand, it holds the whole answer.
    const { held } = this.#turn;
    this.#turn.held = undefined;
    return held && !(verdict && judged && !verdict.remedy) ? this.#putFirst(held) : undefined;
  }

  close(): void {
    clearTimeout(this.#silence);
    const feed = this.#leaveFeed();
    feed?.connection.request('step/end', { stream: feed.id }).catch(() => {});
    // Said last: until the finish, a headless agent is in the middle of a line of reasoning on stderr.
    if (this.#applied) this.#session.log(this.#applied);
  }

  #putFirst(held: string): Remedy | undefined {
    const said = this.reply.textOf('answer');
    if (said.includes(held.trim())) return undefined;
    const answer = isBlank(said) ? held : held + (/\s$/.test(held) ? '' : '\n\n') + said;
    return this.#apply({ id: 0, rewrite: { answer, keepFinish: true } });
  }

  /** Returns the feed once, to whichever of `finish` and `close` comes first. */
  #leaveFeed(): Feed | undefined {
    const feed = this.#ended ? undefined : this.#feed;
    this.#ended = true;
    if (feed) this.#session.engine.batcher.forget(feed);
    return feed;
  }

  /** Opens the stream with the running engine. One that has restarted is sent the reply again from its start. */
  #join(rejoined: boolean): Promise<Opened | undefined> | undefined {
    const { engine, id: session } = this.#session;
    const connection = engine.connectionFor('llm/stream');
    const sources = this.reply.blocks;
    const feed = connection && { id: ++lastStreamId, connection, sources, unjudged: 0, propose: this.#propose };
    this.#feed = feed;
    this.#proposals = [];
    if (!feed) return undefined;
    for (const block of sources.values()) {
      block.unsent = block.text;
      feed.unjudged += block.text.length;
    }
    const start = { ...this.#step.facts, stream: feed.id, session, held: this.#turn.held, rejoined };
    return feed.connection.request('step/open', start).then(
      (opened) => {
        this.#wanted &&= opened.watch;
        const unread = opened.watch && safely('reading the history', () => this.#step.unread(opened.readUpTo));
        if (unread) feed.connection.notify('history/read', { session, ...unread });
        return opened;
      },
      (error: unknown) => {
        if (feed.connection.alive) {
          this.#wanted = false;
          passOn(error);
        }
        return undefined;
      },
    );
  }

  readonly #propose = (remedy: Remedy): void => {
    this.#proposals.push(remedy);
    if (this.#ended) return;
    clearTimeout(this.#silence);
    this.#silence = setTimeout(() => this.#onSilence?.(), SILENCE_MS);
  };

  #apply(proposed: Remedy | undefined): Remedy | undefined {
    const { reply } = this;
    const remedy = sound(proposed);
    // After Stop, or an unload, no resume could follow a cut.
    const stopped = this.#step.signal?.aborted === true || this.#session.engine.stopped;
    if (!remedy || stopped || (remedy.rewrite && !reply.canRewrite(remedy))) return undefined;

    this.#session.confirm(remedy, remedy.cut && reply.excerpt(remedy.cut));
    if (remedy.rewrite) reply.rewrite(remedy);
    if (remedy.hold || remedy.rewrite?.answer) this.#turn.held = remedy.hold;
    const lastCall = reply.calls.at(-1)?.callId;
    if (remedy.refusal && lastCall) this.#turn.stoppedCall = { id: lastCall, refusal: remedy.refusal };
    if (remedy.log) this.#applied = remedy;
    return remedy;
  }
}
