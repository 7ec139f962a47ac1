// A scripted model on loopback.

import { randomUUID } from 'node:crypto';
import { once } from 'node:events';
import { createServer, type ServerResponse } from 'node:http';
import type { AddressInfo } from 'node:net';
import { json } from 'node:stream/consumers';
import { setTimeout as sleep } from 'node:timers/promises';
import type { ModelRequest, Reply, Script } from './script.ts';
import { completionsWire, messagesWire, readMessages, type Wire } from './wire.ts';

export const SUMMARY = 'Earlier the agent was asked to do a task.';

export interface Model {
  url: string;
  /** The agents' requests. Title and compaction requests are answered apart. */
  requests: ModelRequest[];
  compactions: ModelRequest[];
  /** Replaces the script, and starts it from its first reply. */
  play(script: Script): void;
  close(): void;
}

export async function startModel(initial: Script): Promise<Model> {
  const requests: ModelRequest[] = [];
  const compactions: ModelRequest[] = [];
  let script = initial;
  let played = 0;

  function replyTo(request: ModelRequest): Reply {
    if (/compaction engine/i.test(request.messages.at(-1)?.text ?? '')) {
      compactions.push(request);
      return { parts: [{ say: SUMMARY }] };
    }
    if (!request.body.tools?.length) return { parts: [{ say: 'A scripted session' }] };
    requests.push(request);
    const index = played++;
    return typeof script === 'function'
      ? script(request, index)
      : (script[Math.min(index, script.length - 1)] as Reply);
  }

  const server = createServer(async (incoming, response) => {
    const body: ModelRequest['body'] = await json(incoming).catch(() => undefined);
    if (!body?.messages) return void response.writeHead(404).end();
    const messages = readMessages(body.messages);
    const aborted = once(response, 'close').then(() => !response.writableEnded);
    const transcript = messages.map(({ text, reasoning }) => `${reasoning ?? ''}${text}`).join('\n');
    const request = { body, messages, transcript, aborted, sentCharacters: 0 };
    const reply = replyTo(request);
    const speaksMessages = incoming.url?.includes('/messages');
    // As strict providers do.
    if (body.messages.some(isEmptyAssistant)) {
      return void response.writeHead(400).end('{"error":{"message":"an assistant message is empty"}}');
    }
    response.writeHead(200, { 'content-type': 'text/event-stream' });
    const send = (data: object | string, event?: string) =>
      response.write(
        `${event ? `event: ${event}\n` : ''}data: ${typeof data === 'string' ? data : JSON.stringify(data)}\n\n`,
      );
    await stream(reply, (speaksMessages ? messagesWire : completionsWire)(send), request, response);
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');

  return {
    url: `http://127.0.0.1:${(server.address() as AddressInfo).port}`,
    requests,
    compactions,
    play(next) {
      script = next;
      played = 0;
    },
    close() {
      server.close();
      server.closeAllConnections();
    },
  };
}

function isEmptyAssistant(message: Record<string, string | unknown[] | undefined>): boolean {
  return message.role === 'assistant' && !message.content?.length && !message.tool_calls && !message.reasoning_content;
}

async function stream(reply: Reply, wire: Wire, request: ModelRequest, response: ServerResponse): Promise<void> {
  let open: string | undefined;
  let deltas = 0;
  for (const part of reply.parts) {
    if ('wait' in part) await part.wait();
    else if ('drop' in part) return void response.destroy();
    else if ('call' in part) {
      open = undefined;
      wire.call(`call_${randomUUID().slice(0, 8)}`, part.call, part.args);
    } else {
      const [kind, words] = 'think' in part ? (['think', part.think] as const) : (['say', part.say] as const);
      if (open !== kind) wire.begin(kind);
      open = kind;
      for (const piece of typeof words === 'string' ? [words] : words) {
        // By UTF-16 units, so that an emoji is sometimes split across deltas.
        for (let at = 0; at < piece.length; at += 4) {
          if (response.destroyed) return;
          wire.delta(kind, piece.slice(at, at + 4));
          request.sentCharacters += Math.min(4, piece.length - at);
          if (++deltas % 10 === 0) await sleep(reply.pace ?? 2);
        }
      }
    }
  }
  wire.finish(reply.atOutputLimit ? 'limit' : reply.parts.some((part) => 'call' in part) ? 'tool' : 'stop');
  response.end();
}
