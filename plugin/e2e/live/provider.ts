// Asks a real provider, and reads what its stream says in any protocol that dsh speaks.

import type { Route } from '../testing/routes.ts';
import type { ModelRequest } from '../testing/script.ts';

type Json = ModelRequest['body'];

export interface Provider {
  url: string;
  key: string;
  model: string;
  api: Route;
  thinks: boolean;
  /** A tiny model gets only the conversation: dsh's own 6,000 tokens would drown it. */
  isTiny: boolean;
  /** Output tokens a request. */
  limit: number;
}

export interface Request {
  /** What follows the base URL. */
  path: string;
  headers: Record<string, string>;
  body: Json;
  /** Aborts when dsh hangs up. */
  signal: AbortSignal;
}

export interface StreamEvent {
  /** As it came, without the blank line after it. */
  raw: string;
  isDelta: boolean;
  /** Output tokens so far, by the provider's own count. */
  tokens?: number;
  finish?: 'stop' | 'other';
}

/** The messages without dsh's system prompt and runtime context, which name a scratch folder. */
export function conversation(body: Json): Json[] {
  const isContext = (text: unknown) => typeof text === 'string' && text.startsWith('Current runtime context.');
  return (body.messages ?? body.input)
    .filter(({ role, content }: Json) => role !== 'system' && role !== 'developer' && !isContext(content))
    .map((message: Json) =>
      Array.isArray(message.content)
        ? { ...message, content: message.content.filter(({ text }: Json) => !isContext(text)) }
        : message,
    )
    .filter(({ role, content }: Json) => role !== 'user' || content.length > 0);
}

function bodyFor({ api, isTiny, limit }: Provider, body: Json): Json {
  if (!isTiny) return api === 'deepseek' ? { ...body, max_tokens: limit } : body;
  const { tools, system, ...rest } = body;
  const sampling = { max_tokens: limit, temperature: 0.2, top_p: 0.9, seed: 1 };
  return { ...rest, [body.input ? 'input' : 'messages']: conversation(body), ...sampling };
}

function readEvent(raw: string): StreamEvent {
  const data: Json = JSON.parse(/^data: ?(\{.*)/m.exec(raw)?.[1] ?? '{}');
  const error = data.error ?? data.response?.error ?? (data.type === 'error' && data);
  if (error) throw new Error(JSON.stringify(error));
  const { delta = {}, finish_reason } = data.choices?.[0] ?? {};
  const usage = data.usage ?? data.response?.usage;
  const reason = finish_reason ?? data.delta?.stop_reason ?? (usage && data.response?.status);
  return {
    raw,
    isDelta:
      /(content_block_|\.)delta$/.test(data.type) ||
      Boolean(delta.content || delta.reasoning_content || delta.reasoning || delta.tool_calls),
    tokens: usage?.completion_tokens ?? usage?.output_tokens,
    finish: reason ? (['stop', 'end_turn', 'completed'].includes(reason) ? 'stop' : 'other') : undefined,
  };
}

export async function* post(url: string, { path, headers, body, signal }: Request): AsyncGenerator<StreamEvent> {
  // A redirect could take the key to another host.
  const response = await fetch(url + path, {
    method: 'POST',
    headers,
    body: JSON.stringify(body),
    signal,
    redirect: 'error',
  });
  const { ok, status } = response;
  if (!ok || !response.body) throw Object.assign(new Error(`HTTP ${status}: ${await response.text()}`), { status });
  let pending = '';
  for await (const text of response.body.pipeThrough(new TextDecoderStream())) {
    const events = (pending + text).split(/\r?\n\r?\n/);
    pending = events.pop() ?? '';
    for (const event of events) yield readEvent(event);
  }
}

/** Only here is the key added, and it is taken out of whatever goes wrong. */
export async function* ask(provider: Provider, request: Request): AsyncGenerator<StreamEvent> {
  const { url, key } = provider;
  const credentials: Request['headers'] = request.headers['x-api-key']
    ? { 'x-api-key': key }
    : { authorization: `Bearer ${key}` };
  const { authorization, ...headers } = request.headers;
  try {
    yield* post(url, { ...request, headers: { ...headers, ...credentials }, body: bodyFor(provider, request.body) });
  } catch (error) {
    const { message, cause, status = 502 } = error as Error & { cause?: Error; status?: number };
    const whole = cause ? `${message}: ${cause.message}` : message;
    const printable = (key ? whole.replaceAll(key, '[key]') : whole).replace(/\p{Cc}+/gu, ' ');
    throw Object.assign(new Error(printable.slice(0, 500)), { status });
  }
}
