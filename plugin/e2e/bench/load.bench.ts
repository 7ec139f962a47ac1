// The real bridge and engine under load, at rest, and with the engine failing. Linux only: it reads /proc.

import { execFileSync, spawn } from 'node:child_process';
import { once } from 'node:events';
import { readFileSync } from 'node:fs';
import { setTimeout as sleep } from 'node:timers/promises';
import manifest from '../../../manifest.json' with { type: 'json' };
import { buildEngine, burst, deltas, prose, startBridge } from '../../bridge/testing/host.ts';
import { scratchFolder } from '../testing/dsh.ts';
import { enginesOf } from '../testing/processes.ts';

const STREAMS = 200;
const CHUNKS_PER_SECOND = 300;
const SECONDS = 60;
const LOOPS = [
  'Let me go.\n',
  '调用一下。\n写文件。\n',
  '!',
  'So I check the file again, and it is the same as before. ',
];

const { protocol } = manifest;
const engine = buildEngine();
const env = { ...process.env, DSH_HOME: scratchFolder() };
const quantile = (values, share) => values.toSorted((a, b) => a - b)[Math.ceil(share * values.length) - 1];
const pid = () => enginesOf(process.pid)[0];
const engineMB = (field) =>
  (Number(new RegExp(`${field}:\\s+(\\d+)`).exec(readFileSync(`/proc/${pid()}/status`, 'utf8'))[1]) / 1024).toFixed(1);
const engineTicks = () =>
  readFileSync(`/proc/${pid()}/stat`, 'utf8')
    .split(' ')
    .slice(13, 15)
    .reduce((sum, ticks) => sum + Number(ticks), 0);
const complaints = new Set();
process.stderr.write = (line) => void (line.includes('] cut (') || complaints.add(line));

async function handshake() {
  const times = [];
  for (let n = 0; n < 20; n++) {
    const started = performance.now();
    const child = spawn(engine, { env });
    child.stdin.write(`${JSON.stringify({ jsonrpc: '2.0', id: 1, method: 'initialize', params: { protocol } })}\n`);
    await once(child.stdout, 'data');
    times.push(performance.now() - started);
    child.stdin.end();
    await once(child, 'close');
  }
  console.log(
    `start to handshake: median ${quantile(times, 0.5).toFixed(1)} ms, worst ${quantile(times, 1).toFixed(1)} ms`,
  );
}

/** Yields chunks on schedule. `timing` gets the moments at which offset `at` was sent, and the request left. */
async function* paced(text, at = 0, timing = {}) {
  const started = performance.now();
  let sent = 0;
  try {
    for (const chunk of deltas(text)) {
      const early = started + (1000 * sent++) / CHUNKS_PER_SECOND - performance.now();
      if (early > 0) await sleep(early);
      if (sent * 4 >= at) timing.verdict ??= performance.now();
      yield chunk;
    }
  } finally {
    timing.left = performance.now();
  }
}

async function play(bridge, upstream) {
  const session = bridge.session();
  let last = { type: 'none' };
  for await (const chunk of session.stream(upstream)) last = chunk;
  session.dispose();
  return last.type === 'finish' ? 'cut' : 'whole';
}

async function load(bridge) {
  // A looping stream is replaced as soon as it is cut, so that the load stays whole.
  const looping = LOOPS.map((loop, n) => `${prose(1000, n + 1)}.\n${loop.repeat(20_000 / loop.length)}`);
  const input = looping.map((text, id) => JSON.stringify({ id, text })).join('\n');
  const verdicts = execFileSync(engine, ['check', '--jsonl'], { input, env, encoding: 'utf8' })
    .trim()
    .split('\n')
    .map(JSON.parse);
  const healthy = Array.from({ length: STREAMS * 0.9 }, (_, n) => prose(4 * CHUNKS_PER_SECOND * SECONDS, n + 1));
  const started = performance.now();
  const loops = [];
  const delays = [];
  const keepLooping = async (slot) => {
    for (let n = slot; performance.now() - started < SECONDS * 1000; n++) {
      const timing = {};
      loops.push(await play(bridge, paced(looping[n % LOOPS.length], verdicts[n % LOOPS.length].at, timing)));
      delays.push(timing.left - timing.verdict);
    }
  };
  const loopers = Array.from({ length: STREAMS * 0.1 }, (_, slot) => keepLooping(slot));
  const outcomes = await Promise.all(healthy.map((text) => play(bridge, paced(text))));
  const seconds = (performance.now() - started) / 1000;
  await Promise.all(loopers);
  const cuts = (list) => `${list.filter((outcome) => outcome === 'cut').length} of ${list.length}`;
  console.log(`load, ${seconds.toFixed(1)} s: ${cuts(loops)} loops cut, ${cuts(outcomes)} healthy streams cut`);
  console.log(
    `  verdict to abort: median ${quantile(delays, 0.5).toFixed(0)} ms, p99 ${quantile(delays, 0.99).toFixed(0)} ms; engine peak ${engineMB('VmHWM')} MB`,
  );
}

async function churn(bridge) {
  const texts = [prose(600), `${prose(300)}.\n${LOOPS[0].repeat(50)}`];
  const memory = async (sessions) => {
    for (let n = 0; n < sessions; n++) await play(bridge, burst(deltas(texts[n % 10 ? 0 : 1])));
    await sleep(5000);
    globalThis.gc();
    return `engine ${engineMB('VmRSS')} MB, bridge heap ${(process.memoryUsage().heapUsed / 2 ** 20).toFixed(1)} MB`;
  };
  console.log(`fresh: ${await memory(0)}`);
  console.log(`after 10,000 sessions: ${await memory(10_000)}`);
  console.log(`after 10,000 more: ${await memory(10_000)}`);
  const ticks = engineTicks();
  await sleep(10_000);
  console.log(`idle for 10 s: ${engineTicks() - ticks} CPU ticks`);
}

async function failure(signal) {
  const bridge = await startBridge(engine);
  const failed = performance.now();
  process.kill(pid(), signal);
  await play(bridge, burst(deltas(prose(100_000))));
  const delay = performance.now() - failed;
  const outcome = await play(bridge, paced(`${prose(100)}.\n${LOOPS[0].repeat(1000)}`));
  console.log(
    `${signal}: a burst is delayed ${delay.toFixed(0)} ms; a loop is ${outcome} ${(performance.now() - failed).toFixed(0)} ms after it`,
  );
  await bridge.stop();
}

await handshake();
for (const measure of [churn, load]) {
  const bridge = await startBridge(engine);
  await measure(bridge);
  await bridge.stop();
}
console.log(`warnings so far: ${[...complaints].join('') || 'none'}`);
await failure('SIGKILL');
await failure('SIGSTOP');
