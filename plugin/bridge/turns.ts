// Follows each session's turn, and carries out what the engine has planned for it.

import type { Agent, Context, Message } from './dsh.ts';
import type { Engine } from './engine.ts';
import { activeGoal, compactionOf, isFromUser, pluginMessage } from './host.ts';
import { Patience } from './patience.ts';
import type { BoundaryEvent, Plan } from './protocol.ts';
import { messageOf, safely, say } from './report.ts';

export interface Turn {
  readonly patience: Patience;
  step: number;
  /** The one steer that waits for `agent/turn-stopping`. */
  resume?: Message;
  compactNext?: boolean;
}

export function userIsWaiting(agent: Agent): boolean {
  return agent.inbox.nextTurn.some((message) => isFromUser(message.source));
}

export class Turns {
  readonly #ctx: Context;
  readonly #engine: Engine;
  readonly #turns = new Map<string, Turn>();

  constructor(ctx: Context, engine: Engine) {
    this.#ctx = ctx;
    this.#engine = engine;
  }

  of(session: string): Turn {
    let turn = this.#turns.get(session);
    if (!turn) {
      turn = { patience: new Patience(() => this.#engine.reportSlow()), step: 0 };
      this.#turns.set(session, turn);
    }
    return turn;
  }

  /** Arms the plan's resume, or pauses the goal that would undo its ending. `lostReasoning` rides with the resume. */
  apply(agent: Agent, turn: Turn, { resume, memo }: Plan, lostReasoning = ''): void {
    this.#engine.remember(agent.session.id, memo);
    if (resume) {
      const recap = lostReasoning.trim() ? [`${resume.recap}\n\n${lostReasoning}\n\n`] : [];
      turn.resume = pluginMessage(agent.session, [...recap, resume.text], resume.summary);
      turn.compactNext = resume.compact;
      return;
    }
    safely('pausing the goal', () => {
      const goal = activeGoal(this.#ctx, agent);
      if (goal) this.#ctx.get('goals')?.pause(agent, goal);
    });
  }

  subscribe(): void {
    const ctx = this.#ctx;
    const global = { global: true };
    ctx.on(
      'session/event',
      ({ id }, { type, data }) => {
        if (type === 'step/start') this.of(id).step = data.step ?? 0;
        else if (type === 'turn/end') this.#reach(id, 'turn-end');
        else if (type === 'user/message' && isFromUser(data.source)) this.#reach(id, 'user-message');
      },
      global,
    );
    ctx.on('session/disposed', ({ id }) => this.#reach(id, 'disposed'), global);
    ctx.on('agent/disposed', ({ agent }) => this.#reach(agent.session.id, 'disposed'), global);
    ctx.on('agent/turn-stopping', ({ agent, signal }) => safely('resuming', () => this.#steer(agent, signal)), global);
    ctx.on('agent/pre-step', ({ agent, signal }, next) => this.#compact(agent, signal).then(next), global);
  }

  #reach(session: string, event: BoundaryEvent): void {
    if (event !== 'user-message') this.#turns.delete(session);
    this.#engine.connection?.notify('session/boundary', { session, event });
  }

  /** No wait stands between the check and the steer: a steer after Stop would start a new turn. */
  #steer(agent: Agent, signal: AbortSignal): void {
    const turn = this.#turns.get(agent.session.id);
    const resume = turn?.resume;
    if (!resume) return;
    turn.resume = undefined;
    const registered = this.#engine.registeredFor('agent/turn-stopping') && this.#engine.registeredFor('agent.steer');
    if (registered && !signal.aborted && !userIsWaiting(agent)) agent.steer(resume);
  }

  /** Runs between steps, where dsh runs its own compaction. */
  async #compact(agent: Agent, signal: AbortSignal): Promise<void> {
    const turn = this.#turns.get(agent.session.id);
    if (!turn?.compactNext) return;
    turn.compactNext = false;
    try {
      // This trigger compacts whatever the pressure; `compactNow` accepts only an idle agent.
      await compactionOf(this.#ctx, agent)?.compactIfNeeded(agent, 'context-overflow', signal);
    } catch (error) {
      if (!signal.aborted) say(`dsh could not compact the session, so it resumes as it is: ${messageOf(error)}`);
    }
  }
}
