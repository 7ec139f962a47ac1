// The `tools/pre-execute` and `tools/post-execute` hooks.

import { createHash } from 'node:crypto';
import { reportFault, say } from '../report.ts';
import type { Call } from '../wire.ts';
import { type Bridge, sound } from './bridge.ts';
import { isDshReminder } from './messages.ts';
import type { Agent, Message, ToolDecision, ToolExecution, ToolResult } from './types.ts';

const MAX_BYTES = 256 << 10;
const LAST_LINE_BYTES = 200;

/** The engine's own rule for a huge text (`bounded` in hooks/calls.go), applied early so that it fits in a message. */
export function bounded(text: string): string {
  if (Buffer.byteLength(text) <= MAX_BYTES) return text;
  const trimmed = text.trim();
  const lastLine = trimmed.slice(trimmed.lastIndexOf('\n') + 1);
  const digest = createHash('sha256').update(text).digest('hex');
  return `#x${digest}\n${Buffer.byteLength(lastLine) > LAST_LINE_BYTES ? '' : lastLine}`;
}

interface Running {
  call: Call;
  refused?: boolean;
  /** What goes with a refusal. */
  notice?: Message;
}

export function guardTools({ ctx, engine, sessions }: Bridge): void {
  const running = new WeakMap<ToolExecution, Running>();

  /** A call nested in `run_code` is the program's, not the model's; the outer call is judged. */
  const judgedAgent = (exec: ToolExecution): Agent | undefined =>
    exec.parent === undefined && !exec.signal?.aborted ? exec.agent : undefined;

  function begin(exec: ToolExecution, { session }: Agent): Running {
    // dsh hands over arguments that did not parse as a string.
    const text = typeof exec.arguments === 'string' ? exec.arguments : JSON.stringify(exec.arguments ?? {});
    const call = { session: session.id, name: exec.name.slice(0, 200), arguments: bounded(text), started: Date.now() };
    const begun = { call };
    running.set(exec, begun);
    return begun;
  }

  /** A call that was cut in the stream has lost its arguments, so it must not run, whatever has become of the engine. */
  function refusalOfStopped(exec: ToolExecution): string | undefined {
    const stopped = exec.agent && sessions.of(exec.agent.session).turn.stoppedCall;
    if (!exec.agent || stopped?.id !== exec.callId) return undefined;
    sessions.of(exec.agent.session).turn.stoppedCall = undefined;
    begin(exec, exec.agent).refused = true;
    return stopped.refusal;
  }

  async function refusalOf(exec: ToolExecution): Promise<string | undefined> {
    const agent = judgedAgent(exec);
    const connection = engine.connectionFor('tools/pre-execute');
    if (!agent || !connection) return undefined;
    const begun = begin(exec, agent);
    const verdict = await sessions.of(agent.session).turn.waits.wait(connection.request('tool/before', begun.call));
    const remedy = sound(verdict?.remedy);
    if (!remedy?.refusal) return undefined;
    begun.refused = true;
    begun.notice = sessions.apply(agent, connection, remedy);
    if (remedy.log) say(remedy.log);
    return remedy.refusal;
  }

  async function noteOn(exec: ToolExecution, result: ToolResult, decision: ToolDecision): Promise<Message | undefined> {
    const agent = judgedAgent(exec);
    if (!agent) return undefined;
    const { call, refused, notice } = running.get(exec) ?? begin(exec, agent);
    const connection = engine.connectionFor('tools/post-execute');
    if (refused || !connection) return notice;
    const asked = connection.request('tool/after', {
      ...call,
      ended: Date.now(),
      // Two screenshots are two results.
      content: bounded(result.content.map((block) => block.text ?? JSON.stringify(block)).join('\n')),
      isError: result.isError,
      reminded: decision.additionalContexts?.some(isDshReminder),
      concludesTurn: result.concludesTurn,
    });
    const remedy = sound((await sessions.of(agent.session).turn.waits.wait(asked))?.remedy);
    if (remedy?.log) say(remedy.log);
    return remedy && sessions.apply(agent, connection, remedy);
  }

  const passOn = (error: unknown): undefined => void reportFault('judging a tool call', error);

  // Both are prepended: nobody is asked to approve a stopped call, and `next()` shows whether dsh's own reminder has spoken.
  const first = { global: true, prepend: true };
  ctx.on(
    'tools/pre-execute',
    async (exec, next) => {
      const stopped = refusalOfStopped(exec);
      if (stopped) return { kind: 'deny', reason: stopped };
      const gate = await next();
      if (gate.kind !== 'allow' && gate.kind !== 'ask') return gate;
      const reason = await refusalOf(exec).catch(passOn);
      return reason ? { kind: 'deny', reason } : gate;
    },
    first,
  );
  ctx.on(
    'tools/post-execute',
    async (exec, result, next) => {
      const decision = await next();
      const note = await noteOn(exec, result, decision).catch(passOn);
      return note ? { ...decision, additionalContexts: [...(decision.additionalContexts ?? []), note] } : decision;
    },
    first,
  );
}
