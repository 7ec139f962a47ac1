// The `/repeat-guard` command.

import type { Engine } from '../engine/engine.ts';
import { faultWarnings } from '../report.ts';
import type { CommandReply, Text } from '../wire.ts';

export const COMMAND = {
  name: 'repeat-guard',
  description: 'Show what the guard did, or switch it for this session · 查看或开关复读打断',
};

const STARTING: Text = { en: 'Repeat Guard: starting, not guarding yet', zh: '复读打断：正在启动，尚未开始守护' };
const DOWN: Text = { en: 'Repeat Guard: engine down', zh: '复读打断：引擎未运行' };

export async function answerCommand(engine: Engine, session: string, input: string): Promise<CommandReply> {
  const typed = { session, input: input.slice(0, 100) };
  const reply = (await engine.connection?.requestAside('session/command', typed).catch(() => undefined)) as
    | CommandReply
    | undefined;
  if (reply) return { ...reply, text: [reply.text, ...faultWarnings().flatMap(both)].join('\n') };
  const status = await engine.status();
  const reasons = 'reason' in status && status.reason ? [status.reason] : [];
  return { failed: true, text: [status.state === 'starting' ? STARTING : DOWN, ...reasons].flatMap(both).join('\n') };
}

/** Only the engine knows the reader's language. */
function both({ en, zh }: Text): string[] {
  return [en, zh];
}
