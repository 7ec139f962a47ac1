// One model request as the engine sees it: opened, fed, perhaps cut, closed.

import { type Block, Blocks, splitAt } from './blocks.ts';
import type { Agent, Chunk, Context, Finish, StreamOptions } from './dsh.ts';
import type { Engine } from './engine.ts';
import type { Feed, Feeder } from './feeder.ts';
import { activeGoal, compactionOf, dropsReasoning, showsLastMessageOnly } from './host.ts';
import type { Plan, RequestFacts } from './protocol.ts';
import { reportFault, safely, say } from './report.ts';
import { type Turn, type Turns, userIsWaiting } from './turns.ts';

const MAX_UNJUDGED = 256;

export interface Bridge {
  ctx: Context;
  engine: Engine;
  feeder: Feeder;
  turns: Turns;
}

let lastStreamId = 0;

/** Each method that returns chunks returns those that end the stream in place of the rest. */
export class Watch {
  readonly #bridge: Bridge;
  readonly #options: StreamOptions;
  readonly #agent: Agent;
  readonly #turn: Turn;
  readonly #facts: RequestFacts;
  readonly #blocks = new Blocks();
  #feed: Feed | undefined;
  #wanted = true;
  #answered = false;
  #applied: Plan | undefined;

  constructor(bridge: Bridge, options: StreamOptions, agent: Agent) {
    const { ctx } = bridge;
    const { session } = agent;
    this.#bridge = bridge;
    this.#options = options;
    this.#agent = agent;
    this.#turn = bridge.turns.of(session.id);
    // A resume that has not fired by the next request is stale.
    this.#turn.resume = undefined;
    const goalActive = safely('reading the goal', () => activeGoal(ctx, agent)) !== undefined;
    this.#facts = {
      session: session.id,
      model: String(options.model).slice(0, 80),
      step: this.#turn.step,
      dropsReasoning: this.#dropsReasoning('cut'),
      lastMessageOnly: showsLastMessageOnly(ctx, session),
      goalActive,
      canCompact: goalActive && safely('finding compaction', () => compactionOf(ctx, agent)) !== undefined,
    };
  }

  async open(): Promise<Chunk[] | undefined> {
    const opening = this.#join(false);
    const plan = opening && (await this.#turn.patience.wait(opening));
    if (!plan?.ending || this.#stopped()) return undefined;
    this.#apply(plan);
    return this.#blocks.closing(plan.ending);
  }

  /**
   * Takes a chunk before dsh does. Returns its block if it is a delta that may be followed by a cut.
   * This runs for every few characters, so it makes no promise and no request.
   */
  take(chunk: Chunk): Block | undefined {
    if (chunk.type !== 'reasoning-delta' && chunk.type !== 'text-delta') {
      this.#blocks.note(chunk);
      return undefined;
    }
    if (!this.#wanted || this.#blocks.acting) return undefined;
    const block = this.#blocks.append(chunk);
    if (!this.#feed?.connection.alive) void this.#join(true);
    else this.#feed.unjudged += chunk.text.length;
    if (this.#feed) this.#bridge.feeder.sendSoon(this.#feed);
    return block.open ? block : undefined;
  }

  /** A wait, if too much text would otherwise pass unjudged. */
  catchUp(): Promise<unknown> | undefined {
    const feed = this.#feed;
    if (!feed || feed.unjudged <= MAX_UNJUDGED || !this.#turn.patience.remains()) return undefined;
    return this.#turn.patience.wait(this.#bridge.feeder.sendNow(feed));
  }

  cut(block: Block): Chunk[] | undefined {
    const { cut } = block;
    block.cut = undefined;
    if (!cut || this.#stopped()) return undefined;
    const { kept, before, after } = splitAt(block.text, cut.keep);
    const { plan } = cut;
    if (plan && !isSound(plan)) return undefined;
    this.#feed?.connection.notify('stream/cut', { stream: cut.stream, block: block.index, before, after });
    if (!plan) return undefined;
    block.text = kept;
    this.#apply(plan, this.#facts.dropsReasoning);
    return this.#blocks.closing(plan.ending);
  }

  async finish({ reason, ...rest }: Finish): Promise<Chunk[] | undefined> {
    const feed = this.#feed;
    const atOutputLimit = reason.kind === 'max-tokens';
    if (!feed || !this.#wanted || this.#blocks.acting || (reason.kind !== 'stop' && !atOutputLimit)) return undefined;
    this.#answered = this.#blocks.textOf('text').trim() !== '';
    if (this.#answered || !this.#blocks.textOf('reasoning').trim() || userIsWaiting(this.#agent)) return undefined;

    const asked = feed.connection.request('stream/stalled', { stream: feed.id, atOutputLimit });
    const plan = (await this.#turn.patience.wait(asked))?.plan;
    if (!plan || !isSound(plan) || this.#stopped()) return undefined;
    this.#apply(plan, this.#dropsReasoning('stalled'));
    // `max-tokens` would stick to the turn, and end it after the next step.
    return plan.ending ? this.#blocks.closing(plan.ending) : [{ ...rest, reason: { kind: 'stop' } }];
  }

  close(): void {
    const feed = this.#feed;
    if (feed) {
      this.#bridge.feeder.forget(feed);
      feed.connection.notify('stream/close', { stream: feed.id, answered: this.#answered, applied: !!this.#applied });
    }
    // Said last: until the finish, headless dsh is in the middle of a line of reasoning on stderr.
    if (this.#applied) say(this.#applied.log);
  }

  /** Opens the stream with the running engine. One that has restarted is sent the open blocks from their start. */
  #join(rejoined: boolean): Promise<Plan | undefined> | undefined {
    const connection = this.#bridge.engine.connectionFor('llm/stream');
    this.#feed = connection && { id: ++lastStreamId, connection, blocks: this.#blocks, unjudged: 0 };
    if (!this.#feed) return undefined;
    for (const block of this.#blocks.all.values()) {
      block.unsent = block.open ? block.text : '';
      this.#feed.unjudged += block.unsent.length;
    }
    const feed = this.#feed;
    return feed.connection.request('stream/open', { ...this.#facts, stream: feed.id, rejoined }).then(
      ({ watch, plan }) => {
        this.#wanted = watch;
        return plan && isSound(plan) ? plan : undefined;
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

  #apply(plan: Plan, carryReasoning = false): void {
    this.#bridge.turns.apply(this.#agent, this.#turn, plan, carryReasoning ? this.#blocks.textOf('reasoning') : '');
    this.#applied = plan;
  }

  #dropsReasoning(step: 'cut' | 'stalled'): boolean {
    const { ctx } = this.#bridge;
    return (
      safely('reading the route', () => dropsReasoning(ctx, this.#options.provider, this.#agent.session, step)) ?? true
    );
  }

  /** After Stop, or an unload, no resume could follow a cut. */
  #stopped(): boolean {
    return this.#options.signal?.aborted === true || this.#bridge.engine.stopped;
  }
}

/** What a plan says goes into the user's log, so it is checked even though it comes from our own engine. */
function isSound({ resume, ending, log, memo }: Plan): boolean {
  const texts = resume ? [resume.text, resume.summary, resume.recap] : [ending];
  return [...texts, log].every((text) => typeof text === 'string' && text !== '') && memo instanceof Object;
}
