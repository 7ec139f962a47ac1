// A scripted model on loopback, as strict about requests as the strictest provider.

import { once } from 'node:events';
import { createServer, type ServerResponse } from 'node:http';
import type { AddressInfo } from 'node:net';
import { json } from 'node:stream/consumers';
import { setTimeout as sleep } from 'node:timers/promises';
import { deepSeekFault } from './recipe.ts';
import { faultsOf, readMessages, routeOf, thinks } from './request.ts';
import type { ModelRequest, Part, Reply, Script, Words } from './script.ts';
import { completionsWire, messagesWire, newId, responsesWire, type Wire } from './wire.ts';

export const SUMMARY = 'Earlier the agent was asked to do a task.';

export interface Model {
  url: string;
  /** The agents' requests. Title and compaction requests are answered apart. */
  requests: ModelRequest[];
  compactions: ModelRequest[];
  /** Why each refused request was refused. Any of these fails the test. */
  refusals: string[];
  /** Replaces the script, and starts it from its first reply. */
  play(script: Script): void;
  close(): void;
}

export async function startModel(initial: Script, useRecipe = true): Promise<Model> {
  const requests: ModelRequest[] = [];
  const compactions: ModelRequest[] = [];
  const refusals: string[] = [];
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
    if (!body?.messages && !body?.input) return void response.writeHead(404).end();
    const path = incoming.url ?? '';
    const route = routeOf(path, body);
    const messages = readMessages(body);
    const aborted = once(response, 'close').then(() => !response.writableEnded);
    const transcript = messages.map(({ text, reasoning }) => `${reasoning ?? ''}${text}`).join('\n');
    const request = { body, route, thinks: thinks(route, body), messages, transcript, aborted, sentCharacters: 0 };

    const [shapeFault] = faultsOf(path, request);
    const message = shapeFault ?? (useRecipe && route === 'deepseek' ? await deepSeekFault(path, body) : null);
    const refuse = (status: number, message: string) => {
      const error = JSON.stringify({ error: { type: 'invalid_request_error', message } });
      response.writeHead(status, { 'content-type': 'application/json' }).end(error);
    };
    if (message) {
      refusals.push(`${route}: ${message}, in ${messages.map(({ role }) => role).join(' ')}`);
      return refuse(400, message);
    }
    const reply = replyTo(request);
    if (reply.refusal) return refuse(...reply.refusal);

    response.writeHead(200, { 'content-type': 'text/event-stream' });
    const send = (data: object | string, event?: string) =>
      response.write(
        `${event ? `event: ${event}\n` : ''}data: ${typeof data === 'string' ? data : JSON.stringify(data)}\n\n`,
      );
    const wire = path.includes('/messages')
      ? messagesWire(send, route !== 'deepseek')
      : (body.input ? responsesWire : completionsWire)(send, body.model);
    await stream(reply, wire, request, response);
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');

  return {
    url: `http://127.0.0.1:${(server.address() as AddressInfo).port}`,
    requests,
    compactions,
    refusals,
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

/** With thinking on, a model thinks before it calls, and providers want that thought back. */
function withThought({ parts }: Reply, { thinks }: ModelRequest): Part[] {
  const isOwed = thinks && parts.some((part) => 'call' in part) && !parts.some((part) => 'think' in part);
  return isOwed ? [{ think: 'This takes a tool.' }, ...parts] : parts;
}

async function stream(reply: Reply, wire: Wire, request: ModelRequest, response: ServerResponse): Promise<void> {
  const { pace = 2, deltaLength = 4 } = reply;
  let deltas = 0;
  async function send(words: Words, length: number) {
    for (const piece of typeof words === 'string' ? [words] : words) {
      // By UTF-16 units, so that an emoji is sometimes split across deltas.
      for (let at = 0; at < piece.length; at += length) {
        if (response.destroyed) return;
        wire.delta(piece.slice(at, at + length));
        request.sentCharacters += Math.min(length, piece.length - at);
        if (++deltas % 10 === 0) await sleep(pace);
      }
    }
  }

  let open: string | undefined;
  for (const part of withThought(reply, request)) {
    if (response.destroyed) return;
    if ('wait' in part) await part.wait();
    else if ('silent' in part) await Promise.race([request.aborted, sleep(60_000, 0, { ref: false })]);
    else if ('drop' in part) return void response.destroy();
    else if ('error' in part)
      return void response.end(`data: ${JSON.stringify({ error: { message: part.error } })}\n\n`);
    else if ('call' in part) {
      open = undefined;
      wire.begin({ kind: 'call', id: newId('call'), name: part.call });
      await ('raw' in part ? send(part.raw, deltaLength) : send(JSON.stringify(part.args), 1 << 30));
    } else {
      const [kind, words] = 'think' in part ? (['think', part.think] as const) : (['say', part.say] as const);
      if (open !== kind) wire.begin({ kind });
      open = kind;
      await send(words, deltaLength);
    }
  }
  if (response.destroyed) return;
  const natural = reply.parts.some((part) => 'call' in part) ? 'tool' : 'stop';
  wire.finish(reply.finish ?? (reply.atOutputLimit ? 'limit' : natural));
  response.end();
}
