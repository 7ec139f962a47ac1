// How a reply is streamed in each provider protocol that dsh speaks.

import { createHash, randomUUID } from 'node:crypto';

type Send = (data: object | string, event?: string) => void;

export type Block = { kind: 'think' | 'say' } | { kind: 'call'; id: string; name: string };

export interface Wire {
  /** Closes the open block, if any. */
  begin(block: Block): void;
  delta(text: string): void;
  /** `stop`, `tool` and `limit` are spelled as the protocol spells them, and any other reason is sent as it is. */
  finish(reason: string): void;
}

export const signatureOf = (thought: string): string => createHash('sha256').update(thought).digest('base64');
export const newId = (prefix: string): string => `${prefix}_${randomUUID().slice(0, 8)}`;

export function messagesWire(send: Send, signs: boolean): Wire {
  const event = (type: string, rest: object = {}) => send({ type, ...rest }, type);
  let index = -1;
  let open: Block | undefined;
  let thought = '';
  const delta = (delta: object) => event('content_block_delta', { index, delta });
  function close() {
    if (signs && open?.kind === 'think') delta({ type: 'signature_delta', signature: signatureOf(thought) });
    if (open) event('content_block_stop', { index });
  }
  event('message_start', {
    message: { id: 'reply', role: 'assistant', usage: { input_tokens: 100, output_tokens: 0 } },
  });
  return {
    begin(block) {
      close();
      [open, thought] = [block, ''];
      const content_block =
        block.kind === 'call'
          ? { type: 'tool_use', id: block.id, name: block.name, input: {} }
          : { think: { type: 'thinking', thinking: '' }, say: { type: 'text', text: '' } }[block.kind];
      event('content_block_start', { index: ++index, content_block });
    },
    delta(text) {
      thought += text;
      if (open?.kind === 'think') delta({ type: 'thinking_delta', thinking: text });
      else if (open?.kind === 'say') delta({ type: 'text_delta', text });
      else delta({ type: 'input_json_delta', partial_json: text });
    },
    finish(reason) {
      close();
      const stop_reason = { stop: 'end_turn', tool: 'tool_use', limit: 'max_tokens' }[reason] ?? reason;
      event('message_delta', { delta: { stop_reason }, usage: { output_tokens: 20 } });
      event('message_stop');
    },
  };
}

/** Ollama and Groq name the reasoning's field otherwise than most, and OpenRouter repeats it in details. */
function thoughtDelta(model: string, text: string): object {
  if (model === 'openrouter')
    return { reasoning: text, reasoning_details: [{ type: 'reasoning.text', text, format: 'unknown', index: 0 }] };
  return model === 'ollama' || model === 'groq' ? { reasoning: text } : { reasoning_content: text };
}

export function completionsWire(send: Send, model: string): Wire {
  const delta = (delta: object) => send({ id: 'reply', choices: [{ index: 0, delta }] });
  let index = -1;
  let open: Block | undefined;
  return {
    begin(block) {
      open = block;
      if (block.kind !== 'call') return;
      const { id, name } = block;
      delta({ tool_calls: [{ index: ++index, id, type: 'function', function: { name, arguments: '' } }] });
    },
    delta(text) {
      if (open?.kind === 'think') delta(thoughtDelta(model, text));
      else if (open?.kind === 'say') delta({ content: text });
      else delta({ tool_calls: [{ index, function: { arguments: text } }] });
    },
    finish(reason) {
      const finish_reason = { tool: 'tool_calls', limit: 'length' }[reason] ?? reason;
      const usage = { prompt_tokens: 100, completion_tokens: 20, total_tokens: 120 };
      send({ id: 'reply', choices: [{ index: 0, delta: {}, finish_reason }], usage });
      send('[DONE]');
    },
  };
}

/** An item that follows reasoning has that reasoning's id at the end of its own, since the two must return together. */
export function responsesWire(send: Send): Wire {
  const event = (type: string, rest: object) => send({ type: `response.${type}`, ...rest }, `response.${type}`);
  const output: object[] = [];
  let open: (Block & { itemId: string }) | undefined;
  let text = '';
  function item({ itemId: id, ...block }: Block & { itemId: string }): object {
    if (block.kind === 'call')
      return { type: 'function_call', id, call_id: block.id, name: block.name, arguments: text };
    if (block.kind === 'say')
      return { type: 'message', id, role: 'assistant', content: [{ type: 'output_text', text }] };
    return { type: 'reasoning', id, summary: [{ type: 'summary_text', text }], encrypted_content: signatureOf(text) };
  }
  function close() {
    if (!open) return;
    event('output_item.done', { output_index: output.length, item: item(open) });
    output.push(item(open));
  }
  event('created', { response: { id: 'reply', status: 'in_progress' } });
  return {
    begin(block) {
      close();
      const after = open?.kind === 'think' ? `_${open.itemId}` : '';
      open = { ...block, itemId: newId({ think: 'rs', say: 'msg', call: 'fc' }[block.kind]) + after };
      text = '';
      event('output_item.added', { output_index: output.length, item: item(open) });
    },
    delta(delta) {
      text += delta;
      const kinds = { think: 'reasoning_summary_text', say: 'output_text', call: 'function_call_arguments' };
      event(`${kinds[open?.kind ?? 'say']}.delta`, { output_index: output.length, item_id: open?.itemId, delta });
    },
    finish(reason) {
      close();
      const status = reason === 'stop' || reason === 'tool' ? 'completed' : 'incomplete';
      const incomplete_details =
        status === 'incomplete' ? { reason: { limit: 'max_output_tokens' }[reason] ?? reason } : null;
      const usage = { input_tokens: 100, output_tokens: 20, total_tokens: 120 };
      event(status, { response: { id: 'reply', status, incomplete_details, output, usage } });
    },
  };
}
