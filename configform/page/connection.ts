import type { Ask, Text } from './protocol.ts';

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
const patienceMs = 10_000;

/** Talks to the bridge through dsh's own access-checked connection. */
export function connect(rpc: Rpc): Ask {
  async function send(route: Route, method: string, params: unknown) {
    const reply = await rpc.call(...route, { method, params }, AbortSignal.timeout(patienceMs));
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
