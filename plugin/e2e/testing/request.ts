// Reads a request in any protocol, and refuses what a strict provider refuses.

import { MODELS, type Route } from './routes.ts';
import type { ModelRequest, SeenMessage } from './script.ts';
import { signatureOf } from './wire.ts';

type Body = ModelRequest['body'];

/** The DeepSeek route speaks Messages on dsh 0.2, and chat completions on 0.1. */
export function routeOf(path: string, body: Body): Route {
  if (/^deepseek/i.test(body.model)) return 'deepseek';
  if (path.includes('/messages')) return 'anthropic-messages';
  return body.input ? 'openai-responses' : 'openai-completions';
}

export function thinks(route: Route, body: Body): boolean {
  if (route === 'deepseek') return body.thinking?.type !== 'disabled';
  const effort = body.thinking?.type ?? body.reasoning?.effort ?? body.reasoning_effort;
  // Most models on chat completions think unless they are told not to, so an `off` that maps to nothing does nothing.
  return (effort !== undefined || route === 'openai-completions') && effort !== 'disabled' && effort !== 'none';
}

function textOf(content: Body): string {
  return Array.isArray(content)
    ? content.map((block) => block.text ?? textOf(block.content)).join('')
    : (content ?? '');
}

export function readMessages(body: Body): SeenMessage[] {
  return body.input
    ? readItems(body.input)
    : body.messages.flatMap((message: Body) => readMessage(message, body.model));
}

/** Each server reads the reasoning from its own field, and ignores any other. OpenRouter prefers the details. */
function reasoningIn(model: string, { reasoning_content, reasoning, reasoning_details }: Body): string | undefined {
  if (model === 'openrouter') return reasoning_details ? textOf(reasoning_details) : (reasoning ?? reasoning_content);
  return model === 'ollama' || model === 'groq' ? reasoning : reasoning_content;
}

function readMessage(message: Body, model: string): SeenMessage[] {
  const { role, content, tool_calls = [], tool_call_id } = message;
  const blocks: Body[] = Array.isArray(content) ? content : [];
  if (role === 'assistant') {
    const thoughts = blocks.filter(({ type }) => type === 'thinking').map(({ thinking }) => thinking);
    const calls = [...tool_calls, ...blocks.filter(({ type }) => type === 'tool_use')].map(({ id }) => id);
    return [
      {
        role,
        text: textOf(content),
        reasoning: thoughts.length ? thoughts.join('') : reasoningIn(model, message),
        calls,
      },
    ];
  }
  if (blocks.length === 0) return [{ role, text: textOf(content), resultOf: tool_call_id }];
  return blocks.map((block) => ({
    role: block.type === 'tool_result' ? 'tool' : role,
    text: textOf([block]),
    resultOf: block.tool_use_id,
  }));
}

/** In Responses a step is a run of items. */
function readItems(items: Body[]): SeenMessage[] {
  const messages: SeenMessage[] = [];
  for (const { type, role, content, summary, call_id, output } of items) {
    if (type === 'function_call_output') messages.push({ role: 'tool', text: textOf(output), resultOf: call_id });
    else if (role && role !== 'assistant') messages.push({ role, text: textOf(content) });
    else {
      if (messages.at(-1)?.role !== 'assistant') messages.push({ role: 'assistant', text: '', calls: [] });
      const step = messages.at(-1) as SeenMessage;
      if (type === 'reasoning') step.reasoning = (step.reasoning ?? '') + textOf(summary);
      else if (type === 'function_call') step.calls?.push(call_id);
      else step.text += textOf(content);
    }
  }
  return messages;
}

/** Yields each reason to refuse the request. */
export function* faultsOf(path: string, request: ModelRequest): Generator<string> {
  yield* faultsOfSteps(request.messages, path.includes('/completions'));
  if (request.route === 'openai-completions') yield* faultsForCompletions(request);
  if (request.route === 'anthropic-messages') yield* faultsForAnthropic(request);
  if (request.route === 'openai-responses') yield* faultsForResponses(request.body.input);
}

function* faultsOfSteps(messages: SeenMessage[], mustAlternate: boolean): Generator<string> {
  let unanswered = new Set<string>();
  for (const [n, { role, text, reasoning, calls, resultOf }] of messages.entries()) {
    if (role === 'tool') {
      if (!unanswered.delete(resultOf ?? '')) yield `message ${n} is the result of no call`;
      continue;
    }
    if (unanswered.size > 0) yield `message ${n} follows a call that has no result`;
    unanswered = new Set(calls);
    if (role !== 'assistant') continue;
    if (!text.trim() && !calls?.length)
      yield `assistant message ${n} ${reasoning ? 'holds only thinking' : 'is empty'}`;
    if (mustAlternate && messages[n - 1]?.role === 'assistant') yield `assistant message ${n} follows another`;
  }
  if (messages.at(-1)?.role === 'assistant') yield 'the last message is from the assistant';
  else if (unanswered.size > 0) yield 'the last step has a call with no result';
}

function* faultsForCompletions({ body, thinks, messages }: ModelRequest): Generator<string> {
  if (body.model === 'groq') {
    if (body.messages.some((message: Body) => 'reasoning_content' in message))
      yield "'reasoning_content' is unsupported";
    return;
  }
  // Kimi's rule. The model that stands in as the fallback is spared it: no agent sends one model's reasoning to another.
  if (!thinks || body.model === 'ollama' || body.model === MODELS['openai-completions'][1]) return;
  const bare = messages.findIndex(({ calls, reasoning }) => calls?.length && !reasoning);
  if (bare >= 0) yield `thinking is enabled but reasoning_content is missing in tool call message ${bare}`;
}

function* faultsForAnthropic({ body, thinks }: ModelRequest): Generator<string> {
  const blocksOf = ({ content }: Body): Body[] => (Array.isArray(content) ? content : []);
  for (const block of body.messages.flatMap(blocksOf)) {
    if (block.type === 'text' && !block.text.trim()) yield 'a text block is blank';
    if (block.type === 'thinking' && block.signature !== signatureOf(block.thinking)) yield 'a signed block was edited';
  }
  const opensTurn = (message: Body) =>
    message.role === 'user' && !blocksOf(message).some(({ type }) => type === 'tool_result');
  const firstStep = body.messages[body.messages.findLastIndex(opensTurn) + 1];
  if (thinks && firstStep && blocksOf(firstStep)[0]?.type !== 'thinking') {
    yield 'thinking is on, and the turn began without it';
  }
}

function* faultsForResponses(items: Body[]): Generator<string> {
  for (const [n, { type, id, summary, encrypted_content }] of items.entries()) {
    const itsReasoning = /_(rs_\w+)$/.exec(id)?.[1];
    if (itsReasoning && items[n - 1]?.id !== itsReasoning) yield `item ${n} lacks its reasoning item`;
    if (type !== 'reasoning') continue;
    if (!items[n + 1]?.id?.endsWith(id)) yield `reasoning item ${n} lacks the item that followed it`;
    if (encrypted_content !== signatureOf(textOf(summary))) yield 'a signed block was edited';
  }
}
