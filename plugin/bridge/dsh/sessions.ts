// Follows each session, reports its boundaries, and carries out remedies between steps.

import { randomUUID } from 'node:crypto';
import type { Engine } from '../engine/engine.ts';
import { messageOf, safely, say } from '../report.ts';
import { Cleaning } from '../shared/cleaning.ts';
import { GuardedSession } from '../shared/session.ts';
import type { Remedy } from '../wire.ts';
import { activeGoal, compactionOf } from './host.ts';
import { noticeMessage, shape, sourceOf, textOf } from './messages.ts';
import type { Outgoing } from './requests.ts';
import type { Agent, Context, Message, PreStep, Session, SessionEvent, StepDecision } from './types.ts';

const REMEMBERED_REPLIES = 256;

export interface SessionState {
  readonly guarded: GuardedSession;
  readonly cleaning: Cleaning<Message>;
  /** The log positions of the latest replies. */
  readonly replies: number[];
  title?: string;
  turn: {
    number: number;
    step: number;
    /** The request that is being watched. Any other was made from inside it. */
    outgoing?: Outgoing;
    /** The one steer that waits for `agent/turn-stopping`. */
    resume?: Message;
    /** What must happen if the step that reads this message begins. */
    beforeReading?: { id: string; remedy: Remedy };
  };
}

export class Sessions {
  readonly #ctx: Context;
  readonly #engine: Engine;
  readonly #states = new Map<string, SessionState>();

  constructor(ctx: Context, engine: Engine) {
    this.#ctx = ctx;
    this.#engine = engine;
  }

  find(id = ''): SessionState | undefined {
    return this.#states.get(id);
  }

  of(session: Session): SessionState {
    let state = this.#states.get(session.id);
    if (!state) {
      const title = safely('reading the title', () => this.#ctx.get('sessionTitle')?.get(session)?.title);
      const guarded = new GuardedSession(this.#engine, session.id);
      state = { guarded, cleaning: new Cleaning(guarded, shape), replies: [], title, turn: { number: 0, step: 0 } };
      this.#states.set(session.id, state);
    }
    return state;
  }

  /** Does what every kind of remedy shares. Returns its notice, which the caller delivers. */
  carryOut(agent: Agent, remedy: Remedy, reasoning?: string): Message | undefined {
    const { session } = agent;
    const { turn } = this.of(session);
    const { notice, compactSteps, pauseGoal, failRun } = remedy;
    if (pauseGoal) {
      safely('pausing the goal', () => {
        const goal = activeGoal(this.#ctx, agent);
        if (goal) this.#ctx.get('goals')?.pause(agent, goal);
      });
    }
    if (failRun) {
      // dsh exits with an error if the turn's last step is rejected. This message opens that step, and is never read.
      const message = noticeMessage(session, { id: randomUUID(), parts: [{ text: 'Ended.' }], summary: 'Ended' });
      turn.beforeReading = { id: message.id, remedy };
      return message;
    }
    if (notice && compactSteps) turn.beforeReading = { id: notice.id, remedy };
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

  #follow(session: Session, { type, seq, data }: SessionEvent): void {
    if (type === 'step/start')
      Object.assign(this.of(session).turn, { number: data.turn ?? 0, step: data.step ?? 0, outgoing: undefined });
    else if (type === 'session/title') this.of(session).title = data.title;
    else if (type === 'assistant/message') {
      const { replies } = this.of(session);
      if (replies.push(seq) > REMEMBERED_REPLIES) replies.shift();
    } else if (type === 'user/message' && data.source) {
      const subagent = session.header.origin === 'subagent';
      this.of(session).guarded.receive(sourceOf(data.source), textOf(data.content), subagent);
    } else if (type === 'turn/end') {
      const state = this.of(session);
      state.turn = { number: 0, step: 0 };
      state.guarded.endTurn(data.reason?.kind ?? '');
    }
  }

  #dispose({ id }: Session): void {
    this.#states.get(id)?.guarded.endTurn('disposed');
    this.#states.delete(id);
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
    const strands = turn.beforeReading?.remedy.failRun && agent.inbox.nextTurn.length > 0;
    if (registered && !signal.aborted && !strands && agent.inbox.nextStep.length === 0) agent.steer(resume);
  }

  async #beforeStep({ agent, messages, signal }: PreStep, next: () => Promise<StepDecision>): Promise<StepDecision> {
    const state = this.#states.get(agent.session.id);
    const planned = state?.turn.beforeReading;
    if (!planned) return next();
    state.turn.beforeReading = undefined;
    const { failRun, compactSteps = 1, yieldsTo } = planned.remedy;
    const userSpoke = messages.some(({ source }) => yieldsTo?.includes(sourceOf(source)));
    if (!messages.some(({ id }) => id === planned.id)) return next();
    if (failRun) {
      const decision = userSpoke ? await next() : undefined;
      if (decision?.kind !== 'enter') return { kind: 'reject' };
      return { ...decision, messages: decision.messages.filter((message) => !shape.isOurs(message)) };
    }
    const replies = state.replies.slice(-compactSteps);
    if (userSpoke || !(await this.#compact(agent, replies, signal))) state.guarded.noEffect();
    return next();
  }

  /** Runs between steps, where dsh runs its own compaction. All before the first of `replies` stays as it is. */
  async #compact(agent: Agent, replies: number[], signal: AbortSignal): Promise<boolean> {
    try {
      const { nodes } = agent.session.surface;
      const [first, last] = [replies.find((seq) => nodes.includes(seq)), nodes.at(-1)];
      if (first === undefined || last === undefined) return false;
      await compactionOf(this.#ctx, agent)?.compactRegion(first, last, agent, signal);
      return !agent.session.surface.nodes.includes(first);
    } catch (error) {
      if (!signal.aborted)
        say(`dsh did not compact the looped steps, so the turn resumes as it is: ${messageOf(error)}`);
      return false;
    }
  }
}
