// A real dsh whose requests come to a relay on loopback. It never holds the provider's key.

import { once } from 'node:events';
import { createServer, type IncomingMessage, type ServerResponse } from 'node:http';
import type { AddressInfo } from 'node:net';
import { json } from 'node:stream/consumers';
import { type Dsh, startDsh } from '../testing/dsh.ts';
import type { Script } from '../testing/script.ts';
import type { Provider, Request, StreamEvent } from './provider.ts';

export interface Session {
  isGuarded: boolean;
  /** Any more are refused, so that what a run may spend has a bound. */
  maxRequests: number;
  script?: Script;
  reply(request: Request, dsh: Dsh): AsyncIterable<StreamEvent>;
}

function routeRows({ api, model, thinks, limit }: Provider, baseURL: string): object[] {
  if (api === 'deepseek') return [{ id: 'agent-default-model', config: { provider: 'deepseek-official', model } }];
  const efforts = { reasoningEfforts: { off: api === 'anthropic-messages' ? null : 'none', high: 'high' } };
  const models = [{ id: model, contextWindow: 131072, maxTokens: limit, ...(thinks && efforts) }];
  const live = { apiKeyEnv: 'DEEPSEEK_API_KEY', api, baseURL, models, ...(thinks && { reasoning: 'high' }) };
  return [
    { id: 'llm-pi-ai', config: { providers: { live } } },
    { id: 'agent-default-model', config: { provider: 'live', model } },
  ];
}

async function readRequest(incoming: IncomingMessage, response: ServerResponse, prefix: string): Promise<Request> {
  const hangUp = new AbortController();
  response.once('close', () => hangUp.abort());
  const { host, connection, 'content-length': _, 'transfer-encoding': __, ...headers } = incoming.headers;
  const path = (incoming.url ?? '').slice(prefix.length);
  return { path, headers: headers as Request['headers'], body: await json(incoming), signal: hangUp.signal };
}

export async function withSession<T>(provider: Provider, session: Session, use: (dsh: Dsh) => Promise<T>): Promise<T> {
  // pi-ai picks a provider's dialect by looking for its host name anywhere in the URL.
  const prefix = `/${new URL(provider.url).hostname.replace(/[^\w.-]/g, '')}`;
  let dsh: Dsh;
  let requests = 0;
  const relay = createServer(async (incoming, response) => {
    try {
      const request = await readRequest(incoming, response, prefix);
      if (++requests > session.maxRequests) throw new Error(`over ${session.maxRequests} requests in one session`);
      response.setHeader('content-type', 'text/event-stream');
      for await (const { raw } of session.reply(request, dsh)) response.write(`${raw}\n\n`);
      response.end();
    } catch (error) {
      const { message, status = 400 } = error as Error & { status?: number };
      if (response.headersSent) return void response.destroy();
      response.writeHead(status, { 'content-type': 'application/json' }).end(JSON.stringify({ error: { message } }));
    }
  });
  await once(relay.listen(0, '127.0.0.1'), 'listening');
  const url = `http://127.0.0.1:${(relay.address() as AddressInfo).port}${prefix}`;

  const cleanUps: (() => unknown)[] = [];
  try {
    dsh = await startDsh(
      { after: (cleanUp) => cleanUps.push(cleanUp) },
      {
        script: session.script ?? [],
        useRecipe: false,
        // A real model chooses the calls here, so it may change nothing and fetch nothing.
        env: {
          DSH_PERMISSION_MODE: 'read-only',
          DEEPSEEK_BASE_URL: url,
          REPEAT_GUARD_MODE: session.isGuarded ? '' : 'off',
        },
        patch: () => [
          ...routeRows(provider, url),
          ...['tool-web', 'session-title-llm'].map((id) => ({ id, disabled: true })),
        ],
      },
    );
    return await use(dsh);
  } finally {
    relay.close().closeAllConnections();
    for (const cleanUp of cleanUps) await cleanUp();
  }
}
