import type { Status as EngineStatus, GuardState, Requests, StatusQuery, Text } from './wire.ts';

/** The engine's status, or the bridge's word on why there is none. */
export interface Status extends Partial<Omit<EngineStatus, 'state'>> {
  state: GuardState | 'starting' | 'down' | 'unreachable';
  reason?: Text;
  dshVersion?: string;
}

export interface Methods extends Omit<Requests, 'status' | 'session/switch'> {
  status: [StatusQuery, Status];
  switch: Requests['session/switch'];
}

export type Ask = <Method extends keyof Methods>(
  method: Method,
  params: Methods[Method][0],
) => Promise<Methods[Method][1]>;

type Reply = { ok: true; value: unknown } | { ok: false; error: { message: string } };

export interface Rpc {
  call(channel: string, endpoint: string, payload: unknown, signal?: AbortSignal): Promise<Reply>;
}

type Route = readonly [channel: string, endpoint: string];

// The bridge listens on the first route where dsh lets it, and on the second in dsh 0.1.0.
const routes: Route[] = [
  ['/api', 'repeat-guard/call'],
  ['/repeat-guard', 'call'],
];
const timeoutMs = 20_000;

/** Talks to the bridge through dsh's own access-checked connection. */
export function connect(rpc: Rpc): Ask {
  async function send(route: Route, method: string, params: unknown) {
    const reply = await rpc.call(...route, { method, params }, AbortSignal.timeout(timeoutMs));
    if (!reply.ok) throw new Error(reply.error.message);
    return reply.value;
  }

  // The browser cannot see which route the host has. Only `status` is used to find out, so no change is sent twice.
  async function findRoute() {
    let firstFailure: unknown;
    for (const route of routes) {
      try {
        await send(route, 'status', {});
        return route;
      } catch (failure) {
        firstFailure ??= failure;
      }
    }
    found = undefined;
    throw firstFailure;
  }

  let found: Promise<Route> | undefined;
  return (async (method, params) => {
    found ??= findRoute();
    return send(await found, method, params);
  }) as Ask;
}

export function failureText(failure: unknown): Text {
  const message = failure instanceof Error ? failure.message : String(failure);
  return { en: `The request failed: ${message}`, zh: `请求失败：${message}` };
}

export const askStatus = (ask: Ask, params: StatusQuery) =>
  ask('status', params).catch((failure): Status => ({ state: 'unreachable', reason: failureText(failure) }));

export const engineAnswers = ({ state }: Status) => !['starting', 'down', 'unreachable'].includes(state);

/** It hides the other troubles, and does not end them. */
export const noEngine = 'no engine';

export const troublesOf = (status?: Status) =>
  status && !engineAnswers(status) ? [noEngine] : (status?.warnings ?? []).map(({ en }) => en);
