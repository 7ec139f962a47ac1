// One session of any agent, as the engine is told of it: its messages, turns, calls and remedies.

import type { Engine } from '../engine/engine.ts';
import { WaitBudget } from '../engine/waitbudget.ts';
import { say } from '../report.ts';
import type { Call, Confirmation, Remedy, Result } from '../wire.ts';
import { bothEnds, bounded, sound } from './texts.ts';

const MESSAGE_UNITS = 64 << 10;

export interface Turn {
  readonly waits: WaitBudget;
  /** The answer so far, which a later reply must complete. */
  held?: string;
  /** A call that lost its arguments in the stream. */
  stoppedCall?: { id: string; refusal: string };
}

export class GuardedSession {
  readonly engine: Engine;
  readonly id: string;
  turn: Turn;

  constructor(engine: Engine, id: string) {
    this.engine = engine;
    this.id = id;
    this.turn = this.#newTurn();
  }

  /** Reports a message from anyone but the model. */
  receive(source: string, text: string, subagent?: boolean): void {
    if (source === 'user') this.turn.held = undefined;
    const message = { session: this.id, source, text: bothEnds(text, MESSAGE_UNITS), subagent };
    this.engine.connection?.notify('session/message', message);
  }

  endTurn(reason: string): void {
    this.turn = this.#newTurn();
    this.engine.connection?.notify('turn/end', { session: this.id, reason });
  }

  confirm({ id, memo, receipt }: Remedy, excerpt?: Pick<Confirmation, 'before' | 'after'>): void {
    if (memo) this.engine.remember(this.id, memo);
    if (id) this.engine.confirm({ session: this.id, remedy: id, receipt, ...excerpt });
  }

  log({ log }: Remedy): void {
    if (log) say(log);
  }

  /** The latest rung changed nothing. */
  noEffect(): void {
    this.engine.connection?.notify('remedy/noEffect', { session: this.id });
  }

  /** A call that was cut in the stream must not run, whatever has become of the engine. Answers once. */
  refusalOfStopped(callId: string): string | undefined {
    const { stoppedCall } = this.turn;
    if (stoppedCall?.id !== callId) return undefined;
    this.turn.stoppedCall = undefined;
    return stoppedCall.refusal;
  }

  /** Describes a call that starts now. Arguments that did not parse are a string. */
  call(name: string, args: unknown): Call {
    const text = typeof args === 'string' ? args : JSON.stringify(args ?? {});
    return { session: this.id, name: name.slice(0, 200), arguments: bounded(text), started: Date.now() };
  }

  /** Returns a remedy, already confirmed, only if the call is to be refused. */
  async beforeCall(call: Call): Promise<Remedy | undefined> {
    const asked = this.engine.connectionFor('tools/pre-execute')?.request('tool/before', call);
    const remedy = asked && (await this.turn.waits.wait(asked))?.remedy;
    return remedy?.refusal ? this.#adopt(remedy) : undefined;
  }

  /** Returns a remedy, already confirmed, whose notice goes with the result. A refused call is not reported. */
  async afterCall(call: Call, result: Omit<Result, keyof Call | 'ended'>): Promise<Remedy | undefined> {
    const ran = { ...call, ...result, content: bounded(result.content), ended: Date.now() };
    const asked = this.engine.connectionFor('tools/post-execute')?.request('tool/after', ran);
    return asked && this.#adopt((await this.turn.waits.wait(asked))?.remedy);
  }

  #adopt(proposed: Remedy | undefined): Remedy | undefined {
    const remedy = sound(proposed);
    if (remedy) this.confirm(remedy);
    if (remedy) this.log(remedy);
    return remedy;
  }

  #newTurn(): Turn {
    return { waits: new WaitBudget(() => this.engine.reportSlow()) };
  }
}
