// The HTTP API of a running `dsh web`, used as its own page uses it.

import { randomUUID } from 'node:crypto';

export async function logIn(url: string) {
  const cookies = (await fetch(url, { redirect: 'manual' })).headers.getSetCookie();
  const cookie = cookies.map((line) => line.split(';')[0]).join('; ');
  const post = (channel: string, method: string, payload: object, headers: object = { cookie }) =>
    fetch(new URL(`${channel}/${method}`, url), {
      method: 'POST',
      headers: { 'content-type': 'application/json', ...headers },
      body: JSON.stringify({ type: 'client-request', rpcId: randomUUID(), method, payload }),
    });
  async function call(method: string, payload: object) {
    const { result } = await (await post('/api', method, payload)).json();
    if (!result.ok) throw new Error(`${method} failed: ${result.error.message}`);
    return result.value;
  }

  /** On the main host only. */
  async function createSession(cwd: string) {
    const { sessionId } = await call('session/create', { args: { request: { cwd } } });
    return {
      sessionId,
      prompt(text: string) {
        const request = { requestId: randomUUID(), sessionId, mode: 'queue', content: [{ type: 'text', text }] };
        return call('session/prompt', { args: { request } });
      },
      async command(line: string): Promise<string> {
        const args = { agentId: sessionId, line, submittedAttachments: [] };
        return (await call('commands/execute', { args })).result.text;
      },
    };
  }
  return { cookie, post, call, createSession };
}
