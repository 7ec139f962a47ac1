// Keeps each whole reply on disk and plays it again for the same conversation. So a task meets the same
// reply with the guard as without, whatever the provider's sampling does, and nothing is paid for twice.

import { hash } from 'node:crypto';
import { existsSync, readFileSync, renameSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { ask, conversation, type Provider, type Request, type StreamEvent } from './provider.ts';

/** `pace` is the milliseconds between deltas of a recording: a guard needs time to hang up, as on a real stream. */
export async function* askOnce(
  provider: Provider,
  request: Request,
  folder: string,
  pace: number,
): AsyncGenerator<StreamEvent> {
  const { model, api, thinks, isTiny, limit } = provider;
  const name = hash('sha256', JSON.stringify([model, api, thinks, isTiny, limit, conversation(request.body)]));
  const path = join(folder, `${name.slice(0, 16)}.json`);
  if (existsSync(path)) {
    for (const event of JSON.parse(readFileSync(path, 'utf8')) as StreamEvent[]) {
      if (pace && event.isDelta) await sleep(pace);
      if (request.signal.aborted) return;
      yield event;
    }
    return;
  }
  const events: StreamEvent[] = [];
  try {
    for await (const event of ask(provider, request)) {
      events.push(event);
      yield event;
    }
  } catch (error) {
    // dsh may hang up as soon as it has read the end.
    if (!events.some(({ finish }) => finish)) throw error;
  }
  writeFileSync(`${path}.part`, JSON.stringify(events));
  renameSync(`${path}.part`, path);
}
