// The extension that pi loads, once for each session. It starts the engine, forwards pi's events to it, and obeys.

import { getAgentDir } from '@earendil-works/pi-coding-agent';
import { Engine } from '../engine/engine.ts';
import { type Places, places } from '../engine/locate.ts';
import { messageOf, reportFault, safely, say, sayThrough } from '../report.ts';
import { COMMAND } from '../shared/command.ts';
import { hasNotFailed, NOTICE } from './messages.ts';
import { Session } from './session.ts';
import { guardNextRequest } from './stream.ts';
import { noticeRow, runCommand } from './terminal.ts';
import { Calls } from './tools.ts';
import type { Context, Events, Pi } from './types.ts';

export default function (pi: Pi): void {
  pi.on('session_start', async (_, ctx) => {
    try {
      const { hasUI, ui } = ctx;
      if (hasUI) sayThrough((line) => ui.notify(line, 'warning'));
      // Without this a reply could be cut and not resumed.
      if (typeof pi.sendMessage !== 'function') throw new Error('this pi has no `sendMessage`');
      const at = places(import.meta.url, 'pi', getAgentDir());
      const engine = new Engine(at, {});
      subscribe(new Session(engine, pi, ctx), at);
      await engine.start();
    } catch (error) {
      say(`could not load, so turns run unguarded: ${messageOf(error)}`);
    }
  });
  safely('drawing notices', () => pi.registerMessageRenderer(NOTICE, noticeRow));
}

function subscribe(session: Session, at: Places): void {
  const { pi, engine } = session;
  const calls = new Calls(session);
  let wasGuarded: (() => boolean) | undefined;
  const heard = new Set<keyof Events>();

  /** pi takes a handler for any name, so an event that a later version lacks shows only by not having come. */
  function expect(...names: (keyof Events)[]): void {
    for (const name of names) if (!heard.has(name)) reportFault(`following pi's ${name}`, 'this pi does not send it');
  }

  /** A handler that throws would block a tool. */
  function on<Name extends keyof Events>(name: Name, handler: (event: Events[Name], ctx: Context) => unknown): void {
    pi.on(name, async (event, ctx) => {
      heard.add(name);
      try {
        return await handler(event, ctx);
      } catch (error) {
        return reportFault(`following pi's ${name}`, error);
      }
    });
  }

  on('session_shutdown', () => {
    session.endTurn('disposed');
    return engine.stop();
  });
  on('input', ({ streamingBehavior }) => {
    session.steered ||= streamingBehavior === 'steer';
  });
  on('context', ({ messages }) => {
    wasGuarded?.();
    session.readSenders(messages);
    wasGuarded = guardNextRequest(session);
  });
  on('message_end', ({ message }) => {
    if (message.role === 'toolResult') {
      if (!message.isError) expect('tool_execution_start', 'tool_call', 'tool_execution_end');
      return calls.withRefusal(message);
    }
    const answered = message.role === 'assistant' && hasNotFailed(message);
    if (answered && !wasGuarded?.()) reportFault('watching replies', 'this pi does not show the guard its requests');
    return session.follow(message);
  });
  on('agent_settled', ({ aborted }) => {
    expect('message_end');
    wasGuarded?.();
    session.endTurn(aborted ? 'aborted' : session.stopReason === 'error' ? 'error' : 'completed');
  });
  on('tool_execution_start', (event) => calls.start(event));
  on('tool_call', (event) => calls.before(event));
  on('tool_execution_end', (event, ctx) => calls.after(event, ctx.signal));
  safely('adding the command', () =>
    pi.registerCommand(COMMAND.name, { ...COMMAND, handler: (input, ctx) => runCommand(session, at, input, ctx) }),
  );
}
