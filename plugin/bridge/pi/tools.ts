// Judges tool calls before and after they run.

import type { Call } from '../wire.ts';
import type { Session } from './session.ts';
import type { Events, Message } from './types.ts';

/** A call of an unknown tool, or with invalid arguments, starts and ends, but never comes to `before`. */
export class Calls {
  readonly #session: Session;
  readonly #running = new Map<string, Call>();
  /** The refusals of calls that were cut in the stream. */
  readonly #stopped = new Map<string, string>();

  constructor(session: Session) {
    this.#session = session;
  }

  start({ toolCallId, toolName, args, parentToolCallId }: Events['tool_execution_start']): void {
    const session = this.#session;
    const stopped = session.refusalOfStopped(toolCallId);
    if (stopped) this.#stopped.set(toolCallId, stopped);
    // pi runs no call of a reply that met the output limit.
    else if (!parentToolCallId && session.stopReason !== 'length')
      this.#running.set(toolCallId, session.call(toolName, args));
  }

  async before({ toolCallId }: Events['tool_call']): Promise<{ block: true; reason: string } | undefined> {
    const call = this.#running.get(toolCallId);
    const remedy = call && (await this.#session.beforeCall(call));
    if (remedy) {
      this.#running.delete(toolCallId);
      this.#session.carryOut(remedy, true);
    }
    const reason = remedy?.refusal ?? this.#stopped.get(toolCallId);
    return reason ? { block: true, reason } : undefined;
  }

  async after({ toolCallId, result, isError }: Events['tool_execution_end'], stop?: AbortSignal): Promise<void> {
    const call = this.#running.get(toolCallId);
    this.#running.delete(toolCallId);
    if (!call || stop?.aborted) return;
    // Two screenshots are two results.
    const content = (result.content ?? []).map((block) => block.text ?? JSON.stringify(block)).join('\n');
    const remedy = await this.#session.afterCall(call, { content, isError, concludesTurn: result.terminate });
    if (remedy) this.#session.carryOut(remedy, true);
  }

  /** A call that was cut has lost its arguments, and pi's complaint about that would mislead the model. */
  withRefusal(result: Message): { message: Message } | undefined {
    const text = this.#stopped.get(result.toolCallId ?? '');
    this.#stopped.delete(result.toolCallId ?? '');
    return text ? { message: { ...result, content: [{ type: 'text', text }] } } : undefined;
  }
}
