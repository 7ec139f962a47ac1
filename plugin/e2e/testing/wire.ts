// The two provider protocols that dsh speaks: Messages (0.1.7 on) and chat completions (older hosts, and pi-ai).

import type { SeenMessage } from './script.ts';

type Send = (data: object | string, event?: string) => void;

export interface Wire {
  begin(kind: 'think' | 'say'): void;
  delta(kind: 'think' | 'say', text: string): void;
  call(id: string, name: string, args: object): void;
  finish(reason: 'stop' | 'tool' | 'limit'): void;
}

export function messagesWire(send: Send): Wire {
  const event = (type: string, rest: object = {}) => send({ type, ...rest }, type);
  let index = -1;
  const stop = () => index >= 0 && event('content_block_stop', { index });
  const start = (block: object) => {
    stop();
    event('content_block_start', { index: ++index, content_block: block });
  };
  const delta = (delta: object) => event('content_block_delta', { index, delta });
  event('message_start', {
    message: { id: 'reply', role: 'assistant', usage: { input_tokens: 100, output_tokens: 0 } },
  });
  return {
    begin: (kind) => start(kind === 'think' ? { type: 'thinking', thinking: '' } : { type: 'text', text: '' }),
    delta: (kind, text) =>
      delta(kind === 'think' ? { type: 'thinking_delta', thinking: text } : { type: 'text_delta', text }),
    call(id, name, args) {
      start({ type: 'tool_use', id, name, input: {} });
      delta({ type: 'input_json_delta', partial_json: JSON.stringify(args) });
    },
    finish(reason) {
      stop();
      const stop_reason = { stop: 'end_turn', tool: 'tool_use', limit: 'max_tokens' }[reason];
      event('message_delta', { delta: { stop_reason }, usage: { output_tokens: 20 } });
      event('message_stop');
    },
  };
}

export function completionsWire(send: Send): Wire {
  const delta = (delta: object) => send({ id: 'reply', choices: [{ index: 0, delta }] });
  let calls = 0;
  return {
    begin() {},
    delta: (kind, text) => delta(kind === 'think' ? { reasoning_content: text } : { content: text }),
    call: (id, name, args) =>
      delta({
        tool_calls: [{ index: calls++, id, type: 'function', function: { name, arguments: JSON.stringify(args) } }],
      }),
    finish(reason) {
      const finish_reason = { stop: 'stop', tool: 'tool_calls', limit: 'length' }[reason];
      const usage = { prompt_tokens: 100, completion_tokens: 20, total_tokens: 120 };
      send({ id: 'reply', choices: [{ index: 0, delta: {}, finish_reason }], usage });
      send('[DONE]');
    },
  };
}

type Content = string | null | { type: string; text?: string; thinking?: string; content?: Content }[];

function textOf(content: Content | undefined): string {
  return Array.isArray(content)
    ? content.map((block) => block.text ?? textOf(block.content)).join('')
    : (content ?? '');
}

export function readMessages(
  messages: { role: string; content: Content; reasoning_content?: string }[],
): SeenMessage[] {
  return messages.flatMap(({ role, content, reasoning_content }): SeenMessage[] => {
    if (!Array.isArray(content)) return [{ role, text: textOf(content), reasoning: reasoning_content }];
    if (role === 'assistant') {
      return [{ role, text: textOf(content), reasoning: content.find((block) => block.type === 'thinking')?.thinking }];
    }
    return content.map((block) => ({ role: block.type === 'tool_result' ? 'tool' : role, text: textOf([block]) }));
  });
}
