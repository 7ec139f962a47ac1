// Everything that differs between dsh generations, or that only a later one has.

import { randomUUID } from 'node:crypto';
import { readFileSync, realpathSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import { fileURLToPath } from 'node:url';
import manifest from '../../manifest.json' with { type: 'json' };
import type { Agent, Compaction, Context, Message, RpcResult, Session } from './dsh.ts';
import type { HostFacts } from './protocol.ts';

const SUMMARY_UNITS = 120;

/** Log format 4 came with dsh 0.1.7. */
function hasFormat4(session: Session): boolean {
  return session.header.version >= 4;
}

/** A source of the wrong generation makes dsh refuse to reopen the log. */
export function pluginMessage(session: Session, texts: string[], summary: string): Message {
  const notice = { form: 'notice', summary: summary.slice(0, SUMMARY_UNITS).replace(/[\ud800-\udbff]$/, '') };
  return {
    id: randomUUID(),
    role: 'user',
    content: texts.map((text) => ({ type: 'text', text })),
    source: hasFormat4(session)
      ? { kind: `plugin:${manifest.name}`, ...notice }
      : { kind: 'plugin', plugin: manifest.name, ...notice },
  };
}

/** On 0.2, a late answer to the agent's question arrives as a message of its own kind. */
export function isFromUser(source: { kind: string } | undefined): boolean {
  return source?.kind === 'user' || source?.kind === 'user-question-reply';
}

export function isDshReminder({ source }: Message): boolean {
  return (source.plugin ?? source.kind).endsWith('repeat-tool-reminder');
}

/**
 * pi-ai leaves an assistant message with only reasoning out of the next request. The one exception
 * is a cut message on older hosts, which it sends as plain text.
 */
export function dropsReasoning(ctx: Context, provider: string, session: Session, step: 'cut' | 'stalled'): boolean {
  const route = ctx
    .get('llm')
    ?.listConfigurableProviders()
    .find((entry) => entry.provider === provider);
  const isPiAi = route !== undefined && (route.settingsNs.includes('pi-ai') || route.settingsPath[0] === 'providers');
  return isPiAi && (step === 'stalled' || hasFormat4(session));
}

export function showsLastMessageOnly(ctx: Context, session: Session): boolean {
  return session.header.origin === 'subagent' || ctx.get('headlessStartup') !== undefined;
}

/** The web profile keeps compaction inside each agent preset. */
export function compactionOf(ctx: Context, agent: Agent): Compaction | undefined {
  return ctx.get('agentPresets')?.serviceFor(agent, 'compaction') ?? ctx.get('compaction');
}

export function activeGoal(ctx: Context, agent: Agent): { id: string; revision: number } | undefined {
  const goal = ctx.get('goals')?.get(agent);
  return goal?.phase === 'active' && goal.activation === 'armed' ? { id: goal.id, revision: goal.revision } : undefined;
}

export function hostFacts(ctx: Context): HostFacts {
  const profile = ctx.get('profileContext');
  return {
    dshVersion: dshVersion(profile?.installAnchor),
    profile: profile?.name ?? (ctx.baseUrl ? basename(fileURLToPath(ctx.baseUrl)) : undefined),
  };
}

/** Older hosts do not say where they are installed, but run from `lib/bin.js` of their package. */
function dshVersion(installAnchor: string | undefined): string | undefined {
  try {
    const path = installAnchor ?? join(dirname(realpathSync(process.argv[1] ?? '')), '..', 'package.json');
    const { name, version } = JSON.parse(readFileSync(path, 'utf8')) as { name: string; version: string };
    return name === '@deepseek-ai/dsh' ? version : undefined;
  } catch {
    return undefined;
  }
}

/** Serves the page through dsh's connection, which checks origin and login first. */
export function servePage(ctx: Context, answer: (payload: unknown) => Promise<RpcResult>): void {
  ctx.inject(['connection'], ({ connection }) => {
    if (!connection.fetch) {
      connection.rpc.handle('/repeat-guard', (_endpoint, payload) => answer(payload), { authority: 'loopback' });
      return;
    }
    connection.fetch.register({
      path: '/api/repeat-guard/call',
      methods: ['POST'],
      requestBody: 'buffered',
      async fetch(request) {
        const body = (await request.json().catch(() => undefined)) as
          | { rpcId?: unknown; payload?: unknown }
          | undefined;
        if (typeof body?.rpcId !== 'string') return new Response('expected a client-request', { status: 400 });
        return Response.json({ type: 'server-response', rpcId: body.rpcId, result: await answer(body.payload) });
      },
    });
  });
}
