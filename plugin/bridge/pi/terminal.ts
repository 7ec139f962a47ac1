// What people see and ask in pi: a row for each notice, and the `/repeat-guard` command.

import { execFile } from 'node:child_process';
import { writeSync } from 'node:fs';
import { Text } from '@earendil-works/pi-tui';
import { locateEngine, type Places } from '../engine/locate.ts';
import { Outage } from '../engine/outage.ts';
import { answerCommand } from '../shared/command.ts';
import type { CommandReply } from '../wire.ts';
import { textOf } from './messages.ts';
import type { Session } from './session.ts';
import type { Context, Message, Theme } from './types.ts';

/** The engine's own commands. pi puts no package's program on PATH, so they are offered here. */
const PROGRAMS = ['scan', 'check', 'schema'];

/** One line, which opens to what the model was told. */
export function noticeRow(notice: Message, view: { expanded: boolean; outputPad?: number }, theme: Theme): Text {
  const summary = plain(notice.details?.summary ?? '').replace(/^(Repeat Guard:? |复读打断：)/, '');
  const row = theme.fg('warning', '[Repeat Guard] ') + theme.fg('muted', summary);
  return new Text(view.expanded ? `${row}\n${theme.fg('dim', plain(textOf(notice)))}` : row, view.outputPad ?? 1, 0);
}

/** A recap is the model's own text, and must not reach the terminal as commands. */
function plain(text: string): string {
  return text.replace(/[^\P{Cc}\n]/gu, ' ');
}

export async function runCommand(session: Session, at: Places, input: string, ctx: Context): Promise<void> {
  const words = [...input.matchAll(/(?:"[^"]*"|'[^']*'|\S)+/g)].map(([word]) => word.replace(/(["'])(.*?)\1/g, '$2'));
  const { text, failed } = PROGRAMS.includes(words[0] ?? '')
    ? await runProgram(at, words, ctx.cwd).catch((error) => ({ text: Outage.from(error).message, failed: true }))
    : await answerCommand(session.engine, session.id, input);
  if (ctx.hasUI) return ctx.ui.notify(text, failed ? 'warning' : 'info');
  // pi sends an extension's `process.stdout` to stderr, but under -p this is the answer.
  writeSync(ctx.mode === 'print' ? 1 : 2, `${text}\n`);
  if (failed) process.exitCode = 1;
}

async function runProgram(at: Places, args: string[], cwd: string): Promise<CommandReply> {
  const engine = await locateEngine(at);
  const options = { cwd, env: at.env, windowsHide: true, maxBuffer: 64 << 20 };
  return new Promise((resolve) => {
    execFile(engine, ['--agent', 'pi', ...args], options, (error, stdout, stderr) =>
      resolve({ text: (stdout + stderr || (error?.message ?? '')).trimEnd(), failed: error !== null }),
    ).stdin?.end();
  });
}
