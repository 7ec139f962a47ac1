// A real pi with a scratch folder, the unpacked tarball installed, and a scripted model behind it.

import { globSync, mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { MODELS, type Route } from './routes.ts';
import {
  type Agent,
  type AgentOptions,
  ended,
  setUp,
  type Test,
  toolsFolder,
  unpackedTarball,
  until,
} from './scratch.ts';
import type { Part, Reply, Script } from './script.ts';

// biome-ignore lint/suspicious/noExplicitAny: pi's formats, read freely by tests
type Json = any;

export interface Pi extends Agent {
  /** The program and its first arguments. */
  command: string[];
  /** The entries of the latest session. */
  entries(): Json[];
  /** A session that stays open, as an editor would hold it. */
  rpc(...flags: string[]): Rpc;
}

export interface Rpc {
  pid: number | undefined;
  send(command: object): void;
  events(type: string): Json[];
  /** Resolves when the run that this starts has settled. */
  prompt(message: string): Promise<unknown>;
  /** What extensions have shown to the user. */
  shown(): string[];
  close(): Promise<unknown>;
}

let unpacked: string | undefined;

/** pi compiles an extension once for each path, so a file's tests share one. */
export function unpackedOnce(): string {
  unpacked ??= unpackedTarball();
  return unpacked;
}

export async function startPi(t: Test, options: AgentOptions): Promise<Pi> {
  const { route = 'deepseek', install } = options;
  const cli = join(toolsFolder(), 'pi/node_modules/@earendil-works/pi-coding-agent/dist/bundle/cli.js');
  const command: [string, string] = [process.execPath, cli];
  const base = await setUp(t, command, { ...options, script: inPisTools(options.script) }, (home) => ({
    PI_CODING_AGENT_DIR: home,
    PI_OFFLINE: '1',
    PI_TELEMETRY: '0',
  }));
  const { home, model } = base;
  const { play } = model;
  model.play = (script) => play(inPisTools(script));

  const [defaultProvider, defaultModel] =
    route === 'deepseek' ? [route, 'deepseek-flash'] : ['local', MODELS[route][0]];
  const settings = { defaultProvider, defaultModel, defaultThinkingLevel: 'high', retry: { baseDelayMs: 10 } };
  mkdirSync(home);
  writeFileSync(join(home, 'models.json'), JSON.stringify({ providers: providersFor(route, model.url) }));
  // This entry is all that `pi install FOLDER` writes. The tests of installing run the command itself.
  const packages = install === undefined ? [unpackedOnce()] : [];
  writeFileSync(join(home, 'settings.json'), JSON.stringify({ ...settings, packages }));
  if (install) {
    const { code, stdout, stderr } = await base.run('install', install);
    if (code !== 0) throw new Error(`pi install failed: ${stdout}${stderr}`);
  }
  if (options.settings) base.writeSettings(options.settings);

  const pi: Pi = {
    ...base,
    command,
    ask: (...args) => ended(pi.begin(...args)),
    begin: (task = 'Fix the build.', ...flags) => pi.start(...flags, '-p', task),
    askAgain: (task) => pi.ask(task, '--continue'),
    entries() {
      const latest = globSync('sessions/*/*.jsonl', { cwd: home }).sort().at(-1) ?? '';
      return linesOf(readFileSync(join(home, latest), 'utf8'));
    },
    sessionId: () => pi.entries()[0].id,
    notices: () =>
      pi
        .entries()
        .filter(({ type, customType }) => type === 'custom_message' && customType === 'repeat-guard')
        .map(({ content }) => content[0].text),
    rpc(...flags) {
      const running = pi.start('--mode', 'rpc', ...flags);
      const send = (message: object) => running.child.stdin?.write(`${JSON.stringify(message)}\n`);
      const events = (wanted: string) => linesOf(running.stdout).filter(({ type }) => type === wanted);
      return {
        pid: running.child.pid,
        send,
        events,
        prompt(message) {
          const before = events('agent_settled').length;
          send({ type: 'prompt', message });
          return until('the run has settled', () => events('agent_settled').length > before);
        },
        shown: () => events('extension_ui_request').flatMap(({ message }) => message ?? []),
        close: () => Promise.all([running.exited, running.child.stdin?.end()]),
      };
    },
  };
  return pi;
}

export function linesOf(jsonl: string): Json[] {
  return jsonl
    .split('\n')
    .slice(0, -1)
    .map((line) => JSON.parse(line));
}

/** pi's own DeepSeek provider is sent to the scripted model on every route, since the tests give it a key. */
function providersFor(route: Route, url: string): object {
  const deepseek = { baseUrl: url };
  if (route === 'deepseek') return { deepseek };
  const thinkingLevelMap = route === 'anthropic-messages' ? undefined : { off: 'none' };
  const models = MODELS[route].map((id) => ({ id, reasoning: true, contextWindow: 262144, thinkingLevelMap }));
  const baseUrl = route === 'anthropic-messages' ? url : `${url}/v1`;
  return { deepseek, local: { api: route, baseUrl, apiKey: 'scripted', models } };
}

/** Scripts name dsh's tools. This makes the same calls with pi's. */
function inPisTools(script: Script): Script {
  const translated = (reply: Reply): Reply => ({ ...reply, parts: reply.parts.map(piPart) });
  return typeof script === 'function' ? (request, n) => translated(script(request, n)) : script.map(translated);
}

function piPart(part: Part): Part {
  if (!('call' in part)) return part;
  if ('raw' in part)
    return typeof part.raw === 'string' ? { ...part, raw: part.raw.replace('"file_path"', '"path"') } : part;
  const { file_path: path, description: _, old_string, new_string, ...rest } = part.args as Json;
  if (part.call === 'grep') return { call: 'bash', args: { command: `grep -rn '${rest.pattern}' .` } };
  if (part.call === 'edit')
    return { call: 'edit', args: { path, edits: [{ oldText: old_string, newText: new_string }] } };
  return { call: part.call === 'pwsh' ? 'bash' : part.call, args: { path, ...rest } };
}
