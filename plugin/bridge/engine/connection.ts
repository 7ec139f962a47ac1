// One engine process, and the JSON-RPC that runs over its pipes.

import { type ChildProcessWithoutNullStreams, spawn } from 'node:child_process';
import type { Socket } from 'node:net';
import { homedir } from 'node:os';
import { parse, resolve } from 'node:path';
import { JSONRPCClient, type JSONRPCResponse } from 'json-rpc-2.0';
import { say } from '../report.ts';
import type { Memo, Notifications, Requests } from '../wire.ts';
import { Countdown } from './countdown.ts';
import type { Places } from './locate.ts';
import { Outage } from './outage.ts';

/** An engine that owes a reply and is silent for this long is taken for frozen. */
const FROZEN_AFTER_MS = 1000;
/** These may rightly take longer: a virus scanner can hold a new program back, and one old block may be huge. */
const SLOW_METHODS = ['initialize', 'history/clean'];
const SLOW_FROZEN_AFTER_MS = 10_000;
const PAGE_REPLY_WITHIN_MS = 15_000;
const EXIT_WITHIN_MS = 1000;
const MAX_LINE_UNITS = 16 << 20;
/** Well below the engine's limit in bytes, which would refuse the line without reading its id. */
const MAX_PAGE_REQUEST_UNITS = 1 << 20;

interface Listener {
  remember(session: string, memo: Memo): void;
  lost(outage: Outage): void;
}

type Incoming = JSONRPCResponse & { method?: string; params: { message: string; session: string; memo: Memo } };

/** The engine runs in another folder. cmd.exe leaves quotes in a variable, and `~` is the engine's to expand. */
function fromOurFolder(typed = ''): string | undefined {
  const path = typed.trim().replace(/^(["'])(.*)\1$/, '$2');
  return path === '' ? undefined : path.startsWith('~') ? path : resolve(path);
}

export class Connection {
  alive = true;
  readonly #child: ChildProcessWithoutNullStreams;
  readonly #client: JSONRPCClient;
  readonly #listener: Listener;
  readonly #exited: Promise<void>;
  #unread = '';
  #complaint = '';
  /** How long each unanswered request may take, oldest first, which is the order of the answers. */
  readonly #owed: number[] = [];
  readonly #watchdog = new Countdown(() =>
    this.fail(new Outage({ en: 'the engine does not answer', zh: '引擎没有响应' })),
  );

  constructor(path: string, { agent, env }: Places, listener: Listener) {
    this.#listener = listener;
    const child = spawn(path, ['--agent', agent], {
      // On Windows a working folder cannot be removed, so the engine holds none that anyone would want to.
      cwd: parse(homedir()).root,
      env: { ...env, REPEAT_GUARD_SETTINGS: fromOurFolder(env.REPEAT_GUARD_SETTINGS) },
      windowsHide: true,
    });
    this.#child = child;
    this.#client = new JSONRPCClient((request: unknown) => {
      if (!this.alive) throw new Error('the engine is not running');
      child.stdin.write(`${JSON.stringify(request)}\n`);
    });
    this.#exited = new Promise((resolve) => child.once('exit', () => resolve()).once('error', () => resolve()));
    child.on('error', (error) => this.fail(Outage.from(error)));
    child.on('close', (code, signal) => {
      const how = [signal ?? `exit code ${code}`, this.#complaint.trim().split('\n')[0]].filter(Boolean).join(': ');
      this.fail(new Outage({ en: `the engine stopped (${how})`, zh: `引擎已退出（${how}）` }));
    });
    child.stdout.setEncoding('utf8').on('data', (text: string) => this.#read(text));
    child.stderr.setEncoding('utf8').on('data', (text: string) => {
      this.#complaint = (this.#complaint + text).slice(0, 300);
    });
    // A broken pipe is reported by 'close', with its cause. And the engine must never keep the agent from exiting.
    for (const pipe of [child.stdin, child.stdout, child.stderr]) (pipe.on('error', () => {}) as Socket).unref();
    child.unref();
  }

  async request<Method extends keyof Requests>(
    method: Method,
    params: Requests[Method][0],
  ): Promise<Requests[Method][1]> {
    const allowed = SLOW_METHODS.includes(method) ? SLOW_FROZEN_AFTER_MS : FROZEN_AFTER_MS;
    if (this.#owed.push(allowed) === 1) this.#watchdog.start(allowed);
    try {
      const reply = await this.#client.request(method, params);
      if (typeof reply !== 'object' || reply === null) throw this.#garbled();
      return reply;
    } finally {
      this.#owed.shift();
      if (this.#owed[0]) this.#watchdog.start(this.#owed[0]);
      else this.#watchdog.stop();
    }
  }

  /** The page's requests and the command may wait for a file lock, so their silence says nothing of the engine. */
  async requestAside(method: string, params: unknown): Promise<unknown> {
    if (JSON.stringify(params).length > MAX_PAGE_REQUEST_UNITS) {
      throw new Error(`a request may have at most ${MAX_PAGE_REQUEST_UNITS} characters`);
    }
    return this.#client.timeout(PAGE_REPLY_WITHIN_MS).request(method, params, undefined);
  }

  notify<Method extends keyof Notifications>(method: Method, params: Notifications[Method]): void {
    this.#client.notify(method, params, undefined);
  }

  fail(outage: Outage): void {
    if (!this.#retire(outage.message)) return;
    this.#child.kill('SIGKILL');
    this.#listener.lost(outage);
  }

  /** Closing stdin lets the engine flush its history; one that does not leave is killed. */
  async close(): Promise<void> {
    this.#retire('the plugin is stopping');
    this.#child.stdin.end();
    this.#child.ref();
    const kill = (): boolean => this.#child.kill('SIGKILL');
    const timer = setTimeout(kill, EXIT_WITHIN_MS);
    process.once('exit', kill);
    await this.#exited;
    process.off('exit', kill);
    clearTimeout(timer);
  }

  #retire(why: string): boolean {
    if (!this.alive) return false;
    this.alive = false;
    this.#client.rejectAllPendingRequests(why);
    return true;
  }

  #read(text: string): void {
    const lines = text.split('\n');
    lines[0] = this.#unread + lines[0];
    this.#unread = lines.pop() ?? '';
    try {
      if (this.#unread.length > MAX_LINE_UNITS) throw new RangeError('line too long');
      for (const line of lines) this.#receive(JSON.parse(line) as Incoming);
    } catch {
      this.#unread = '';
      this.#garbled();
    }
  }

  #receive(message: Incoming): void {
    if (message.jsonrpc !== '2.0') throw new TypeError('not JSON-RPC');
    if (message.method === 'log') say(message.params.message);
    else if (message.method === 'session/memo') this.#listener.remember(message.params.session, message.params.memo);
    else if (message.method === undefined) this.#client.receive(message);
  }

  #garbled(): Outage {
    const outage = new Outage({
      en: 'the engine wrote something that is not JSON-RPC',
      zh: '引擎输出了不符合 JSON-RPC 的内容',
    });
    this.fail(outage);
    return outage;
  }
}
