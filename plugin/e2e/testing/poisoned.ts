import type { Start } from './agents.ts';
import { type Options, startDsh } from './dsh.ts';
import type { Agent, Test } from './scratch.ts';
import { answer, type ModelRequest, type Reply, sing, THOUGHT, write } from './script.ts';

export const holdsSong = ({ transcript }: ModelRequest): boolean => transcript.split('Let me go').length > 10;

/** A session whose first turn sang unguarded. Its model sings for as long as it is sent that, and otherwise gives `reply`. */
export async function startPoisoned(
  t: Test,
  options: Omit<Options, 'script'>,
  reply: () => Reply,
  start: Start = startDsh,
): Promise<Agent> {
  const song = { think: THOUGHT + 'Let me go.\n\nLet me run.\n\n'.repeat(300) };
  const sung = { parts: [song, ...write('first.txt', 'The first part.').parts], deltaLength: 500 };
  const agent = await start(t, { ...options, script: [sung, answer('First.')], settings: { mode: 'off' } });
  await agent.ask();
  agent.writeSettings({});
  agent.model.requests.length = 0;
  agent.model.play((request) => (holdsSong(request) ? sing() : reply()));
  return agent;
}
