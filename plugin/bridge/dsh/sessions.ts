// Follows each session, reports its boundaries, and carries out remedies between steps.

import { randomUUID } from 'node:crypto';
import type { Connection } from '../engine/connection.ts';
import type { Engine } from '../engine/engine.ts';
import { WaitBudget } from '../engine/waitbudget.ts';
import { messageOf, safely, say } from '../report.ts';
import type { Confirmation, Remedy } from '../wire.ts';
import { Cleaning } from './cleaning.ts';
import { activeGoal, compactionOf } from './host.ts';
import { bothEnds, isOurs, noticeMessage, sourceOf, textOf } from './messages.ts';
import type { Agent, Context, Message, PreStep, Session, SessionEvent, StepDecision } from './types.ts';

const MESSAGE_UNITS = 64 << 10;
const REMEMBERED_REPLIES = 256;

export interface Turn {
  readonly waits: WaitBudget;
  number: number;
  step: number;
  /** The one steer that waits for `agent/turn-stopping`. */
  resume?: Message;
  /** What must happen if the step that reads this message begins. */
  beforeReading?: { id: string; compactSteps?: number; failRun?: boolean };
  stoppedCall?: { id: string; refusal: string };
  heldAnswer?: string;
}

export interface SessionState {
  turn: Turn;
  title?: string;
  cleaning?: Cleaning;
  /** The log positions of the latest replies. */
  replies: number[];
}

export class Sessions {
  readonly #ctx: Context;
  readonly #engine: Engine;
  readonly #states = new Map<string, SessionState>();

  constructor(ctx: Context, engine: Engine) {
    this.#ctx = ctx;
    this.#engine = engine;
  }

  of(session: Session): SessionState {
    let state = this.#states.get(session.id);
    if (!state) {
      const title = safely('reading the title', () => this.#ctx.get('sessionTitle')?.get(session)?.title);
      state = { turn: this.#newTurn(), title, replies: [] };
      this.#states.set(session.id, state);
    }
    return state;
  }

  cleaningOf(session: Session): Cleaning {
    const state = this.of(session);
    state.cleaning ??= new Cleaning();
    return state.cleaning;
  }

  /** Confirms a remedy and does what every kind shares. Returns its notice, which the caller delivers. */
  apply(
    agent: Agent,
    connection: Connection,
    remedy: Remedy,
    { reasoning, ...excerpt }: Pick<Confirmation, 'before' | 'after'> & { reasoning?: string } = {},
  ): Message | undefined {
    const { session } = agent;
    const { turn } = this.of(session);
    const { id, memo, notice, compactSteps, pauseGoal, failRun } = remedy;
    if (memo) this.#engine.remember(session.id, memo);
    connection.notify('remedy/applied', { session: session.id, remedy: id, ...excerpt });
    if (pauseGoal) {
      safely('pausing the goal', () => {
        const goal = activeGoal(this.#ctx, agent);
        if (goal) this.#ctx.get('goals')?.pause(agent, goal);
      });
    }
    if (failRun) {
      // dsh exits with an error if the turn's last step is rejected. This message opens that step, and is never read.
      const message = noticeMessage(session, { id: randomUUID(), parts: [{ text: 'Ended.' }], summary: 'Ended' });
      turn.beforeReading = { id: message.id, failRun };
      return message;
    }
    if (notice && compactSteps) turn.beforeReading = { id: notice.id, compactSteps };
    return notice && noticeMessage(session, notice, reasoning);
  }

  subscribe(): void {
    const ctx = this.#ctx;
    const global = { global: true };
    ctx.on(
      'session/event',
      (session, event) => safely('following a session', () => this.#follow(session, event)),
      global,
    );
    ctx.on('session/disposed', (session) => this.#dispose(session), global);
    ctx.on('agent/disposed', ({ agent }) => this.#dispose(agent.session), global);
    ctx.on('agent/turn-stopping', ({ agent, signal }) => safely('resuming', () => this.#steer(agent, signal)), global);
    ctx.on('agent/pre-step', (step, next) => this.#beforeStep(step, next), global);
  }

  #newTurn(): Turn {
    return { waits: new WaitBudget(() => this.#engine.reportSlow()), number: 0, step: 0 };
  }

  #follow(session: Session, { type, seq, data }: SessionEvent): void {
    const { connection } = this.#engine;
    if (type === 'step/start') Object.assign(this.of(session).turn, { number: data.turn ?? 0, step: data.step ?? 0 });
    else if (type === 'session/title') this.of(session).title = data.title;
    else if (type === 'assistant/message') {
      const { replies } = this.of(session);
      if (replies.push(seq) > REMEMBERED_REPLIES) replies.shift();
    } else if (type === 'user/message' && data.source) {
      const text = bothEnds(textOf(data.content), MESSAGE_UNITS);
      connection?.notify('session/message', { session: session.id, source: sourceOf(data.source), text });
    } else if (type === 'turn/end') {
      this.of(session).turn = this.#newTurn();
      connection?.notify('turn/end', { session: session.id, reason: data.reason?.kind ?? '' });
    }
  }

  #dispose({ id }: Session): void {
    this.#states.delete(id);
    this.#engine.connection?.notify('turn/end', { session: id, reason: 'disposed' });
  }

  /**
   * No wait stands between the check and the steer: a steer after Stop would start a new turn. A message that was
   * steered into the turn keeps dsh from stopping, and so replaces the resume; a queued one waits for the task.
   */
  #steer(agent: Agent, signal: AbortSignal): void {
    const turn = this.#states.get(agent.session.id)?.turn;
    const resume = turn?.resume;
    if (!resume) return;
    turn.resume = undefined;
    const registered = this.#engine.registeredFor('agent/turn-stopping') && this.#engine.registeredFor('agent.steer');
    // A rejected step would strand what is queued.
    const strands = turn.beforeReading?.failRun && agent.inbox.nextTurn.length > 0;
    if (registered && !signal.aborted && !strands && agent.inbox.nextStep.length === 0) agent.steer(resume);
  }

  async #beforeStep({ agent, messages, signal }: PreStep, next: () => Promise<StepDecision>): Promise<StepDecision> {
    const state = this.#states.get(agent.session.id);
    const planned = state?.turn.beforeReading;
    if (!planned) return next();
    state.turn.beforeReading = undefined;
    const userSpoke = messages.some(({ source }) => source.kind.startsWith('user'));
    if (!messages.some(({ id }) => id === planned.id)) return next();
    if (planned.failRun) {
      const decision = userSpoke ? await next() : undefined;
      if (decision?.kind !== 'enter') return { kind: 'reject' };
      return { ...decision, messages: decision.messages.filter((message) => !isOurs(message)) };
    }
    if (!userSpoke) await this.#compact(agent, state.replies.slice(-(planned.compactSteps ?? 1)), signal);
    return next();
  }

  /** Runs between steps, where dsh runs its own compaction. All before the first of `replies` stays as it is. */
  async #compact(agent: Agent, replies: number[], signal: AbortSignal): Promise<void> {
    try {
      const { nodes } = agent.session.surface;
      const [first, last] = [replies.find((seq) => nodes.includes(seq)), nodes.at(-1)];
      if (first !== undefined && last !== undefined)
        await compactionOf(this.#ctx, agent)?.compactRegion(first, last, agent, signal);
    } catch (error) {
      if (!signal.aborted)
        say(`dsh did not compact the looped steps, so the turn resumes as it is: ${messageOf(error)}`);
    }
  }
}
