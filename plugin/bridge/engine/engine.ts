// Keeps one engine running for this agent's process, and knows why when none is.

import manifest from '../../../manifest.json' with { type: 'json' };
import { faultWarnings, say } from '../report.ts';
import type { Confirmation, Greeting, Memo, Status, StatusQuery, Text } from '../wire.ts';
import { Batcher } from './batcher.ts';
import { Connection } from './connection.ts';
import { Countdown } from './countdown.ts';
import { locateEngine, type Places } from './locate.ts';
import { Outage } from './outage.ts';

const FIRST_RETRY_MS = 100;
const LAST_RETRY_MS = 60_000;
/** An engine that ran this long was healthy: its end starts a new outage. */
const HEALTHY_AFTER_MS = 30_000;
/** The agent's boot waits this long for a build, and this long for a handshake. */
const BOOT_WAITS_FOR_BUILD_MS = 45_000;
const BOOT_WAITS_FOR_HANDSHAKE_MS = 700;
/** An exit waits this long for an engine to record the last remedies. */
const EXIT_WAITS_FOR_RECORDS_MS = 3000;

export type HostFacts = Pick<Greeting, 'dshVersion' | 'profile'>;

/** What the engine says of itself, or else why it cannot. */
export type EngineStatus = HostFacts & (Status | { state: 'starting' | 'down'; reason?: Text; warnings: Text[] });

export class Engine {
  /** Set while an engine has shaken hands and is running. */
  connection: Connection | undefined;
  readonly batcher = new Batcher();
  /** The hooks that the latest engine registered for. */
  #hooks: ReadonlySet<string> = new Set();
  readonly #places: Places;
  readonly #host: HostFacts;
  readonly #memos = new Map<string, Memo>();
  readonly #unanswered = new Set<Confirmation>();
  readonly #stopping = new AbortController();
  #path: string | undefined;
  #process: Connection | undefined;
  #outage: Outage | undefined;
  #failures = 0;
  #readySince = Number.POSITIVE_INFINITY;
  #slowReportedAt = 0;
  #retry: NodeJS.Timeout | undefined;

  constructor(places: Places, host: HostFacts) {
    this.#places = places;
    this.#host = host;
  }

  /** Resolves when the engine is ready or has failed, or when the agent should wait no longer. */
  async start(): Promise<void> {
    const { promise: waited, resolve } = Promise.withResolvers<void>();
    const giveWay = (): void => {
      say('the engine is not ready yet. Turns run unguarded until it is.');
      resolve();
    };
    // This timer also holds the process open, which the engine's pipes do not.
    const building = setTimeout(giveWay, BOOT_WAITS_FOR_BUILD_MS);
    const shakingHands = new Countdown(giveWay);
    void this.#launch(() => shakingHands.start(BOOT_WAITS_FOR_HANDSHAKE_MS)).then(() => {
      shakingHands.stop();
      resolve();
    });
    await waited;
    clearTimeout(building);
  }

  async stop(): Promise<void> {
    this.#stopping.abort();
    clearTimeout(this.#retry);
    const { connection } = this;
    this.connection = undefined;
    if (this.#unanswered.size > 0) {
      const { promise: waited, resolve } = Promise.withResolvers<void>();
      const timer = setTimeout(resolve, EXIT_WAITS_FOR_RECORDS_MS);
      await Promise.race([waited, this.#confirmBeforeExit(connection).catch(() => {})]);
      clearTimeout(timer);
    }
    await this.#process?.close();
  }

  /** The plugin has been unloaded, so its hooks no longer fire. */
  get stopped(): boolean {
    return this.#stopping.signal.aborted;
  }

  registeredFor(hook: string): boolean {
    return this.#hooks.has(hook);
  }

  /** The connection, if an engine is running and wants this hook. */
  connectionFor(hook: string): Connection | undefined {
    return this.registeredFor(hook) ? this.connection : undefined;
  }

  remember(session: string, memo: Memo): void {
    if (Object.keys(memo).length > 0) this.#memos.set(session, memo);
    else this.#memos.delete(session);
  }

  /** Kept until an engine answers, so that one that dies drops no record. */
  confirm(confirmation: Confirmation): void {
    this.#unanswered.add(confirmation);
    if (this.connection) void this.#send(this.connection, confirmation);
  }

  /** Asks the engine itself, so that a frozen one is never reported as guarding. */
  async status(query: StatusQuery = {}): Promise<EngineStatus> {
    const live = await this.connection?.request('status', query).catch((error: unknown): undefined => {
      this.connection?.fail(Outage.from(error));
    });
    const idle: EngineStatus = {
      state: this.#outage ? 'down' : 'starting',
      reason: this.#outage?.reason,
      warnings: [],
    };
    const status = live ?? idle;
    return { ...status, ...this.#host, warnings: [...status.warnings, ...faultWarnings()] };
  }

  reportSlow(): void {
    if (this.#slowReportedAt > 0 || this.#inOutage()) return;
    this.#slowReportedAt = performance.now();
    say('the engine is slow or frozen. Text passes unguarded while it lags.');
  }

  async #send(connection: Connection, confirmation: Confirmation): Promise<void> {
    await connection.request('remedy/applied', confirmation).catch(() => {});
    if (connection.alive) this.#unanswered.delete(confirmation);
  }

  /** The engine answers in order, so once it has answered for its status, it has for every confirmation. */
  async #confirmBeforeExit(connection: Connection | undefined): Promise<void> {
    await connection?.request('status', {}).catch(() => {});
    if (connection?.alive || !this.#path) return;
    void this.#process?.close();
    const last = this.#spawn(this.#path);
    await this.#greet(last);
    await last.request('status', {});
  }

  #spawn(path: string): Connection {
    this.#process = new Connection(path, this.#places, {
      remember: (session, memo) => this.remember(session, memo),
      lost: (outage) => this.#lost(outage),
    });
    return this.#process;
  }

  async #greet(connection: Connection): Promise<void> {
    const memos = Object.fromEntries(this.#memos);
    const reply = await connection.request('initialize', { protocol: manifest.protocol, ...this.#host, memos });
    requireSameMajor(reply.protocol, this.#places.agent);
    this.#hooks = new Set(reply.hooks);
    for (const confirmation of this.#unanswered) void this.#send(connection, confirmation);
  }

  async #launch(located?: () => void): Promise<void> {
    let connection: Connection | undefined;
    let path: string | undefined;
    try {
      path = await locateEngine(this.#places, this.#stopping.signal);
      if (this.stopped) return;
      located?.();
      this.#path = path;
      connection = this.#spawn(path);
      await this.#greet(connection);
      if (!connection.alive) return;
      this.connection = connection;
      this.#readySince = performance.now();
      this.#outage = undefined;
    } catch (error) {
      if (connection) connection.fail(Outage.from(error));
      // A failed build is too costly to try again at once. A spawn that throws, on a busy file, is not.
      else this.#lost(Outage.from(error), path ? 0 : LAST_RETRY_MS);
    }
  }

  #inOutage(): boolean {
    return this.#failures > 0 && performance.now() - this.#readySince < HEALTHY_AFTER_MS;
  }

  #lost(outage: Outage, atLeastMs = 0): void {
    if (this.stopped) return;
    if (!this.#inOutage()) this.#failures = 0;
    // A frozen engine is first noticed as a slow one.
    const alreadySaid = this.#slowReportedAt > 0 && performance.now() - this.#slowReportedAt < HEALTHY_AFTER_MS;
    if (this.#failures === 0 && !alreadySaid) say(`${outage.message}. Turns run unguarded meanwhile.`);
    this.connection = undefined;
    this.#process = undefined;
    this.#outage = outage;
    this.#readySince = Number.POSITIVE_INFINITY;
    const delay = Math.min(FIRST_RETRY_MS * 2 ** this.#failures++, LAST_RETRY_MS);
    this.#retry = setTimeout(() => void this.#launch(), Math.max(delay, atLeastMs)).unref();
  }
}

/** The engine checks versions too, but one from the future cannot be trusted to. */
function requireSameMajor(theirs: string, agent: string): void {
  const ours = manifest.protocol;
  if (String(theirs).split('.')[0] === ours.split('.')[0]) return;
  throw new Outage({
    en: `protocol mismatch: the bridge speaks ${ours} and the engine speaks ${theirs}; reinstall the plugin and restart ${agent}`,
    zh: `协议版本不一致：桥接层为 ${ours}，引擎为 ${theirs}。请重新安装插件并重启 ${agent}`,
  });
}
