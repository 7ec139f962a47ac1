// Follows pi's session, reports its messages and turns, and delivers notices.

import type { Engine } from '../engine/engine.ts';
import { Cleaning } from '../shared/cleaning.ts';
import { GuardedSession } from '../shared/session.ts';
import { noticeTexts } from '../shared/texts.ts';
import type { Remedy } from '../wire.ts';
import { NOTICE, shapeOf, sourceOf, textOf } from './messages.ts';
import type { Context, Message, Pi } from './types.ts';

export class Session extends GuardedSession {
  readonly pi: Pi;
  readonly ctx: Context;
  readonly shape = shapeOf((message) => this.#senders.get(textOf(message)) ?? 'user');
  readonly cleaning = new Cleaning(this, this.shape);
  turnNumber = 0;
  step = 0;
  /** The user has typed a message into the running turn, and pi has yet to deliver it. */
  steered = false;
  /** Of the latest reply. */
  stopReason: string | undefined;
  /** By text: who wrote each custom message of the context. */
  #senders = new Map<string, string>();

  constructor(engine: Engine, pi: Pi, ctx: Context) {
    super(engine, ctx.sessionManager.getSessionId());
    this.pi = pi;
    this.ctx = ctx;
  }

  get headless(): boolean {
    return this.ctx.mode === 'print' || this.ctx.mode === 'json';
  }

  readSenders(messages: Message[]): void {
    const custom = messages.filter(({ role }) => role === 'custom');
    this.#senders = new Map(custom.map((message) => [textOf(message), sourceOf(message)]));
  }

  follow(message: Message): void {
    if (message.role === 'assistant') this.stopReason = message.stopReason;
    else if (message.role === 'custom') this.receive(sourceOf(message), textOf(message));
    else if (message.role === 'user') {
      // pi plays a queued message within the same run, but it is a task of its own.
      if (this.step > 0 && !this.steered) this.endTurn('completed');
      this.steered = false;
      this.receive('user', textOf(message));
    }
  }

  override endTurn(reason: string): void {
    this.turnNumber++;
    this.step = 0;
    super.endTurn(reason);
  }

  /** In the terminal a notice, a refusal and an ending each show by themselves. */
  override log(remedy: Remedy): void {
    if (this.ctx.mode !== 'tui' || !(remedy.notice || remedy.refusal || remedy.rewrite)) super.log(remedy);
  }

  /**
   * After calls the turn goes on by itself, and the notice follows their results. Otherwise it is steered in, which
   * puts it before any queued message; but a message that the user steered in takes its place.
   */
  carryOut({ notice, failRun }: Remedy, afterCalls: boolean, reasoning?: string): void {
    if (failRun && this.headless) process.exitCode = 1;
    if (!notice || (!afterCalls && this.steered && this.ctx.hasPendingMessages())) return;
    const content = noticeTexts(notice, reasoning).map((text) => ({ type: 'text', text }));
    const details = { id: notice.id, summary: notice.summary };
    this.pi.sendMessage({ customType: NOTICE, content, details, display: true }, { triggerTurn: !afterCalls });
  }
}
