// What a test of any agent stands on: scratch folders, the packed plugin, a scripted model, and the agent's processes.

import assert from 'node:assert/strict';
import { type ChildProcess, execFileSync, spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdirSync, mkdtempSync, readFileSync, realpathSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { fileURLToPath } from 'node:url';
import { type Model, startModel } from './model.ts';
import type { Route } from './routes.ts';
import type { Script } from './script.ts';

export const ROOT = fileURLToPath(new URL('../../..', import.meta.url));

/** The test, which cleans up. */
export interface Test {
  after(cleanUp: () => unknown): void;
}

export interface AgentOptions {
  route?: Route;
  script: Script;
  /** False spares a demonstration or a benchmark the need for Python. */
  useRecipe?: boolean;
  settings?: object;
  env?: Record<string, string>;
  /** What the agent is told to install; false installs nothing. The default is the packed tarball. */
  install?: string | false;
}

export interface Running {
  child: ChildProcess;
  stdout: string;
  stderr: string;
  exited: Promise<number | null>;
}

export type Ended = Running & { code: number | null };

export interface Agent {
  home: string;
  workspace: string;
  model: Model;
  env: NodeJS.ProcessEnv;
  start(...args: string[]): Running;
  run(...args: string[]): Promise<Ended>;
  writeSettings(settings: object | string): void;
  /** One headless turn. */
  ask(task?: string, ...flags: string[]): Promise<Ended>;
  /** The same, while it runs. */
  begin(task?: string, ...flags: string[]): Running;
  /** One more, in the same session. */
  askAgain(task: string): Promise<Ended>;
  sessionId(): string;
  /** The guard's messages to the model, as the session's log has them. */
  notices(): string[];
}

export function toolsFolder(): string {
  const tools = process.env.REPEAT_GUARD_TOOLS;
  if (!tools) throw new Error('run this through scripts/test, or source scripts/env.sh first');
  return tools;
}

export function scratchFolder(): string {
  const folder = realpathSync(mkdtempSync(join(tmpdir(), 'repeat-guard-')));
  process.once('exit', () => rmSync(folder, { recursive: true, force: true, maxRetries: 5 }));
  return folder;
}
process.setMaxListeners(0);

/** scripts/test packs once for all files; a file that is run alone packs for this platform only. */
export function tarball(): string {
  if (!process.env.REPEAT_GUARD_TARBALL) {
    const platform = execFileSync('go', ['env', 'GOOS', 'GOARCH'], { encoding: 'utf8' }).trim().split(/\s+/).join('/');
    const env = { ...process.env, PLATFORMS: platform, OUT: scratchFolder() };
    process.env.REPEAT_GUARD_TARBALL = execFileSync('bash', [join(ROOT, 'scripts/pack')], {
      env,
      encoding: 'utf8',
    }).trim();
  }
  return process.env.REPEAT_GUARD_TARBALL;
}

export function unpackedTarball(): string {
  const folder = scratchFolder();
  execFileSync('tar', ['-xzf', '-', '--strip-components=1'], { input: readFileSync(tarball()), cwd: folder });
  return folder;
}

/** Resolves to the first truthy result of `probe`. */
export async function until<T>(what: string, probe: () => T | Promise<T>): Promise<NonNullable<T>> {
  for (const deadline = Date.now() + 60_000; Date.now() < deadline; await sleep(25)) {
    const found = await probe();
    if (found) return found;
  }
  throw new Error(`gave up waiting until ${what}`);
}

export async function ended(running: Running): Promise<Ended> {
  const code = await running.exited;
  return { ...running, code };
}

export async function setUp(
  t: Test,
  [program, ...leading]: [string, ...string[]],
  options: AgentOptions,
  agentEnv: (home: string, model: Model) => NodeJS.ProcessEnv,
): Promise<Omit<Agent, 'begin' | 'ask' | 'askAgain' | 'sessionId' | 'notices'>> {
  const scratch = scratchFolder();
  // Every test proves that spaces and Chinese characters in paths do no harm.
  const home = join(scratch, 'agent 主目录');
  const workspace = join(scratch, 'project');
  mkdirSync(workspace);
  const model = await startModel(options.script, options.useRecipe);
  const env = {
    ...process.env,
    DEEPSEEK_API_KEY: 'scripted',
    NODE_TEST_CONTEXT: undefined,
    ...agentEnv(home, model),
    ...options.env,
  };
  const started: Running[] = [];
  t.after(async () => {
    for (const { child } of started) child.kill('SIGKILL');
    await Promise.all(started.map(({ exited }) => exited));
    model.close();
    assert.deepEqual(model.refusals, [], 'the provider refused a request');
  });

  function start(...args: string[]): Running {
    const child = spawn(program, [...leading, ...args], { cwd: workspace, env, stdio: 'pipe' });
    // Only a session over RPC is sent anything; any other run would wait for the end of its input.
    if (!args.includes('rpc')) child.stdin.end();
    const running: Running = { child, stdout: '', stderr: '', exited: once(child, 'close').then(([code]) => code) };
    for (const name of ['stdout', 'stderr'] as const) {
      child[name].setEncoding('utf8').on('data', (text: string) => {
        running[name] += text;
      });
    }
    started.push(running);
    return running;
  }

  return {
    home,
    workspace,
    model,
    env,
    start,
    run: (...args) => ended(start(...args)),
    writeSettings(settings) {
      mkdirSync(join(home, 'repeat-guard'), { recursive: true });
      writeFileSync(
        join(home, 'repeat-guard/settings.json'),
        typeof settings === 'string' ? settings : JSON.stringify(settings),
      );
    },
  };
}

/** The lines that Repeat Guard wrote to stderr. */
export function guardLines({ stderr }: { stderr: string }): string[] {
  return stderr.match(/\[Repeat Guard\].*/g) ?? [];
}
