// The `tools/pre-execute` and `tools/post-execute` hooks.

import { createHash } from 'node:crypto';
import type { Agent, Message, ToolDecision, ToolExecution, ToolResult } from './dsh.ts';
import { isDshReminder, pluginMessage } from './host.ts';
import type { Call } from './protocol.ts';
import { reportFault } from './report.ts';
import type { Bridge } from './watch.ts';

const MAX_STRING_UNITS = 64 << 10;
const MAX_ARGUMENTS_UNITS = 512 << 10;
const EDGE_UNITS = 16 << 10;

/** Keeps both ends of a long text, and stands a digest in for the middle. */
function shortened(text: string, limit: number): string {
  if (text.length <= limit) return text;
  const digest = createHash('sha256').update(text.slice(EDGE_UNITS, -EDGE_UNITS)).digest('base64url');
  return `${text.slice(0, EDGE_UNITS)}[${digest}]${text.slice(-EDGE_UNITS)}`;
}

/** dsh hands over arguments that did not parse as a string. */
function argumentsText(value: unknown): string {
  const shortenStrings = (_key: string, item: unknown): unknown =>
    typeof item === 'string' ? shortened(item, MAX_STRING_UNITS) : item;
  return shortened(
    typeof value === 'string' ? value : JSON.stringify(value ?? {}, shortenStrings),
    MAX_ARGUMENTS_UNITS,
  );
}

function resultText({ content }: ToolResult): string {
  return shortened(content.map((block) => block.text ?? JSON.stringify(block)).join('\n'), MAX_STRING_UNITS);
}

function failed({ isError, value }: ToolResult): boolean {
  return isError || (typeof value?.exitCode === 'number' && value.exitCode !== 0);
}

export function guardTools({ ctx, engine, turns }: Bridge): void {
  const running = new WeakMap<ToolExecution, Call & { refused?: boolean }>();

  /** A call nested in `run_code` is the program's, not the model's; the outer call is judged. */
  const judgedAgent = (exec: ToolExecution): Agent | undefined =>
    exec.parent === undefined && !exec.signal?.aborted ? exec.agent : undefined;

  function callOf(exec: ToolExecution, { session }: Agent): Call & { refused?: boolean } {
    const call = running.get(exec) ?? {
      session: session.id,
      name: exec.name,
      arguments: argumentsText(exec.arguments),
      started: Date.now(),
    };
    running.set(exec, call);
    return call;
  }

  async function refusalOf(exec: ToolExecution): Promise<string | undefined> {
    const agent = judgedAgent(exec);
    const connection = engine.connectionFor('tools/pre-execute');
    if (!agent || !connection) return undefined;
    const call = callOf(exec, agent);
    const gate = await turns.of(call.session).patience.wait(connection.request('tool/before', call));
    call.refused = typeof gate?.refusal === 'string';
    return call.refused ? gate?.refusal : undefined;
  }

  async function noteOn(exec: ToolExecution, result: ToolResult, decision: ToolDecision): Promise<Message | undefined> {
    const agent = judgedAgent(exec);
    const connection = engine.connectionFor('tools/post-execute');
    if (!agent || !connection) return undefined;
    const call = callOf(exec, agent);
    const turn = turns.of(call.session);
    const asked = connection.request('tool/after', {
      ...call,
      ended: Date.now(),
      result: resultText(result),
      failed: failed(result),
      refused: call.refused === true,
      reminded: decision.additionalContexts?.some(isDshReminder) === true,
      concludesTurn: result.concludesTurn === true,
    });
    const advice = await turn.patience.wait(asked);
    if (advice?.compact) turn.compactNext = true;
    const note = advice?.note;
    return typeof note?.text === 'string' ? pluginMessage(agent.session, [note.text], note.summary) : undefined;
  }

  const passOn = (error: unknown): undefined => void reportFault('judging a tool call', error);

  ctx.on(
    'tools/pre-execute',
    async (exec, next) => {
      const gate = await next();
      if (gate.kind !== 'allow' && gate.kind !== 'ask') return gate;
      const reason = await refusalOf(exec).catch(passOn);
      return reason ? { kind: 'deny', reason } : gate;
    },
    { global: true },
  );

  // Prepended, so that `next()` shows whether dsh's own reminder has spoken.
  ctx.on(
    'tools/post-execute',
    async (exec, result, next) => {
      const decision = await next();
      const note = await noteOn(exec, result, decision).catch(passOn);
      return note ? { ...decision, additionalContexts: [...(decision.additionalContexts ?? []), note] } : decision;
    },
    { global: true, prepend: true },
  );
}
