// The `tools/pre-execute` and `tools/post-execute` hooks.

import { reportFault } from '../report.ts';
import type { Call } from '../wire.ts';
import { isDshReminder } from './messages.ts';
import type { Sessions } from './sessions.ts';
import type { Agent, Context, Message, ToolDecision, ToolExecution, ToolResult } from './types.ts';

export function guardTools(ctx: Context, sessions: Sessions): void {
  const running = new WeakMap<ToolExecution, Call>();
  /** With the notice that goes with each refusal. */
  const refused = new WeakMap<ToolExecution, Message | undefined>();

  /** A call nested in `run_code` is the program's, not the model's; the outer call is judged. */
  const judgedAgent = (exec: ToolExecution): Agent | undefined =>
    exec.parent === undefined && !exec.signal?.aborted ? exec.agent : undefined;

  async function refusalOf(exec: ToolExecution): Promise<string | undefined> {
    const agent = judgedAgent(exec);
    if (!agent) return undefined;
    const { guarded } = sessions.of(agent.session);
    const call = guarded.call(exec.name, exec.arguments);
    running.set(exec, call);
    const remedy = await guarded.beforeCall(call);
    if (remedy) refused.set(exec, sessions.carryOut(agent, remedy));
    return remedy?.refusal;
  }

  async function noteOn(exec: ToolExecution, result: ToolResult, decision: ToolDecision): Promise<Message | undefined> {
    const agent = judgedAgent(exec);
    if (!agent) return undefined;
    if (refused.has(exec)) return refused.get(exec);
    const { guarded } = sessions.of(agent.session);
    const remedy = await guarded.afterCall(running.get(exec) ?? guarded.call(exec.name, exec.arguments), {
      // Two screenshots are two results.
      content: result.content.map((block) => block.text ?? JSON.stringify(block)).join('\n'),
      isError: result.isError,
      reminded: decision.additionalContexts?.some(isDshReminder),
      concludesTurn: result.concludesTurn,
    });
    return remedy && sessions.carryOut(agent, remedy);
  }

  const passOn = (error: unknown): undefined => void reportFault('judging a tool call', error);

  // Both are prepended: nobody is asked to approve a stopped call, and `next()` shows whether dsh's own reminder has spoken.
  const first = { global: true, prepend: true };
  ctx.on(
    'tools/pre-execute',
    async (exec, next) => {
      const stopped = exec.agent && sessions.of(exec.agent.session).guarded.refusalOfStopped(exec.callId);
      if (stopped) {
        refused.set(exec, undefined);
        return { kind: 'deny', reason: stopped };
      }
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
