// What only pi has: its modes, its queues, its command, and a later version that lacks something.

import assert from 'node:assert/strict';
import { existsSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import { history } from './testing/ledger.ts';
import { linesOf, startPi, unpackedOnce } from './testing/pi.ts';
import { enginesOf, POSIX_ONLY } from './testing/processes.ts';
import { guardLines, scratchFolder, until } from './testing/scratch.ts';
import { answer, bash, call, sing, THOUGHT } from './testing/script.ts';

const SONG = 'Let me go.\n\nLet me run.\n\n';
/** Sings once `first` is done. */
const singAfter = (first) => ({ parts: [{ think: THOUGHT }, { wait: first }, ...sing('').parts] });

function extension(source) {
  const path = join(scratchFolder(), 'other.js');
  writeFileSync(path, source);
  return path;
}

test('an ended turn gives the marker and exit 1, under -p and --mode json, and never names dsh', async (t) => {
  const pi = await startPi(t, { script: [sing()], settings: { maxResumes: 1 } });
  const printed = await pi.ask();
  assert.equal(printed.code, 1, printed.stderr);
  assert.match(printed.stdout, /^\[Repeat Guard\] This turn was ended/);

  const json = await pi.run('--mode', 'json', 'Fix the build.');
  const { message } = linesOf(json.stdout).findLast(({ type }) => type === 'message_end');
  assert.equal(json.code, 1);
  assert.match(message.content.at(-1).text, /^\[Repeat Guard\] This turn was ended/);
  assert.doesNotMatch([printed.stdout, printed.stderr, ...pi.notices()].join('\n'), /dsh/i);
  assert.ok(existsSync(join(pi.home, 'repeat-guard/ledger.json')));
});

test('Stop wins over a loop that was about to be cut, and leaves nothing for the next turn', async (t) => {
  const stop = async () => rpc.send({ type: 'abort' });
  // A loop followed by silence is cut after a second.
  const parts = [{ think: THOUGHT + SONG.repeat(2) }, { wait: stop }, { silent: true }];
  const pi = await startPi(t, { script: [{ parts }, answer('Heard.')] });
  const rpc = pi.rpc();
  await rpc.prompt('Fix the build.');
  assert.deepEqual([pi.model.requests.length, await pi.model.requests[0].aborted], [1, true]);

  await rpc.prompt('Something else.');
  await rpc.close();
  assert.deepEqual([pi.model.requests.length, pi.notices(), history(pi)], [2, [], []]);
});

for (const [name, streamingBehavior, heard] of [
  ['a message steered in runs in place of the resume', 'steer', [false, true]],
  ['a queued message waits for the task that was cut', 'followUp', [false, false, true]],
]) {
  test(name, async (t) => {
    const type = async () => {
      rpc.send({ type: 'prompt', message: 'Typed by the user.', streamingBehavior });
      await until('pi has queued it', () => rpc.events('queue_update').length > 0);
    };
    const pi = await startPi(t, { script: [singAfter(type), answer('Done.')] });
    const rpc = pi.rpc();
    await rpc.prompt('Fix the build.');
    assert.deepEqual(
      pi.model.requests.map(({ transcript }) => transcript.includes('Typed by the user.')),
      heard,
    );
    assert.equal(pi.notices().length, heard.length - 2);
  });
}

test('/repeat-guard switches the session and tells its story; a new session is guarded, by one engine', async (t) => {
  const finiteSong = { parts: [{ think: THOUGHT + SONG.repeat(60) }, { say: 'Uncut.' }] };
  const script = ({ messages }) => (messages.at(-1).text === 'Go.' ? finiteSong : answer('Resumed.'));
  const pi = await startPi(t, { script });
  const rpc = pi.rpc();
  async function command(words) {
    const before = rpc.shown().length;
    rpc.send({ type: 'prompt', message: `/repeat-guard ${words}`.trim() });
    return until('the command has answered', () => rpc.shown()[before]);
  }
  async function cuts() {
    await rpc.prompt('Go.');
    return pi.notices().length;
  }

  assert.equal(await cuts(), 1);
  assert.match(await command(''), /guarding.*\b1\b/s);
  assert.match(await command('off'), /off for this session/);
  assert.equal(await cuts(), 1);
  assert.match(await command('on'), /guarding/);
  assert.equal(await cuts(), 2);

  await command('off');
  rpc.send({ type: 'new_session' });
  await until('the session is new', () => rpc.events('response').some(({ command }) => command === 'new_session'));
  assert.equal(await cuts(), 1);
  if (!POSIX_ONLY.skip) assert.equal(enginesOf(rpc.pid).length, 1);

  pi.writeSettings({ mode: 'off' });
  assert.ok((await command('on')).includes(join(pi.home, 'repeat-guard', 'settings.json')));
  assert.doesNotMatch(rpc.shown().join('\n'), /dsh|Settings →/);
});

test("/repeat-guard check and scan run with pi's settings and sessions", async (t) => {
  const pi = await startPi(t, { script: [sing(), answer('Done.')] });
  await pi.ask();
  const scanned = await pi.ask('/repeat-guard scan --json');
  assert.equal(JSON.parse(scanned.stdout).sessions, 1, scanned.stdout);

  pi.writeSettings({ phrases: ['Off we trot.'] });
  writeFileSync(join(pi.workspace, 'a thought.txt'), `${THOUGHT}Off we trot.\n\n${THOUGHT}`);
  assert.match((await pi.ask('/repeat-guard check "a thought.txt"')).stdout, /Off we trot/);
  const missing = await pi.ask('/repeat-guard check absent.txt');
  assert.deepEqual([missing.code, missing.stdout.includes('absent.txt')], [1, true]);
});

test('calls that pi rejects before they run are judged too, and end', async (t) => {
  const pi = await startPi(t, { script: (_, n) => (n < 60 ? call('no_such_tool', {}) : answer('Never ended.')) });
  const run = await pi.ask();
  assert.deepEqual([run.code, run.stdout.startsWith('[Repeat Guard]')], [1, true], run.stdout);
});

const uncut = [{ parts: [{ think: THOUGHT + SONG.repeat(60) }, ...bash('echo 1').parts] }, answer('Done.')];

const withoutEvent = (name) => `{ ...pi, on: (event, handler) => event === '${name}' || pi.on(event, handler) }`;
for (const [lack, api] of Object.entries({
  sendMessage: '{ ...pi, sendMessage: undefined }',
  'the context event': withoutEvent('context'),
  'the tool_call event': withoutEvent('tool_call'),
  'a way to its providers': `{ ...pi, on: (event, handler) => pi.on(event, (e, ctx) => handler(e, Object.create(ctx, { modelRegistry: { value: {} } }))) }`,
})) {
  test(`a pi that lacks ${lack} finishes the turn, and says what is unguarded`, async (t) => {
    const ours = JSON.stringify(join(unpackedOnce(), 'plugin/dist/pi.js'));
    const pi = await startPi(t, {
      script: lack.includes('tool_') ? [bash('echo 1'), answer('Done.')] : uncut,
      install: false,
    });
    const run = await pi.ask('Go.', '-e', extension(`import load from ${ours}; export default (pi) => load(${api});`));
    assert.deepEqual([run.code, run.stdout, pi.model.requests.length], [0, 'Done.\n', 2], run.stderr);
    assert.match(guardLines(run).join('\n'), /unguarded|goes on without/);
  });
}

test("another extension's provider and virtual model are guarded, and its own requests are not", async (t) => {
  const pi = await startPi(t, { script: [sing(), answer('Done.')] });
  const other = extension(`
    import { appendFileSync } from 'node:fs';
    export default (pi) => {
      let registry, own;
      pi.on('session_start', (_, ctx) => {
        registry = ctx.modelRegistry;
        own = registry.getProvider('deepseek');
        const streamSimple = (...args) => (appendFileSync('seen', 'x'), own.streamSimple(...args));
        pi.registerProvider('deepseek', { api: 'openai-completions', streamSimple });
      });
      pi.on('context', async () => {
        const messages = [{ role: 'user', content: 'Name this session.', timestamp: 1 }];
        await registry.streamSimple(registry.find('deepseek', 'deepseek-flash'), { messages }).result();
      });
      const route = (_, ctx) => ({ model: ctx.modelRegistry.find('deepseek', 'deepseek-v4-pro'), thinkingLevel: 'high' });
      pi.registerVirtualModel({ provider: 'router', id: 'auto', name: 'Auto', route });
    };`);
  const run = await pi.ask('Go.', '-e', other, '--model', 'router/auto');
  assert.deepEqual([run.stdout, history(pi)], ['Done.\n', ['cut phrase recovered']], run.stderr);
  assert.equal(readFileSync(join(pi.workspace, 'seen'), 'utf8'), 'xxxx');
});

test('a provider that gives its reply whole, with no events, keeps it', async (t) => {
  const pi = await startPi(t, { script: [] });
  const other = extension(`
    import { createAssistantMessageEventStream } from '@earendil-works/pi-ai';
    export default (pi) => pi.registerProvider('deepseek', { api: 'openai-completions', streamSimple({ api, provider, id }) {
      const none = { input: 0, output: 0, cacheRead: 0, cacheWrite: 0 };
      const usage = { ...none, totalTokens: 0, cost: { ...none, total: 0 } };
      const content = [{ type: 'text', text: 'All at once.' }];
      const stream = createAssistantMessageEventStream();
      stream.end({ role: 'assistant', content, api, provider, model: id, usage, stopReason: 'stop', timestamp: 1 });
      return stream;
    } });`);
  const run = await pi.ask('Go.', '-e', other);
  assert.deepEqual([run.code, run.stdout, run.stderr], [0, 'All at once.\n', '']);
});

test(
  "the engine is not told that a notice is the user's, or a text that the model may quote",
  POSIX_ONLY,
  async (t) => {
    const [engine, heard] = ['engine', 'heard'].map((name) => join(scratchFolder(), name));
    const program = join(unpackedOnce(), `plugin/engines/${process.platform}-${process.arch}/dsh-repeat-guard`);
    writeFileSync(engine, `#!/bin/sh\ntee '${heard}' | '${program}' "$@"\n`, { mode: 0o755 });
    const script = [{ ...sing(), pace: 20 }, bash('echo 1'), answer('Done.')];
    await (await startPi(t, { script, env: { REPEAT_GUARD_ENGINE: engine } })).ask();

    const read = linesOf(readFileSync(heard, 'utf8')).filter(({ method }) => method === 'history/read');
    assert.deepEqual(
      read.flatMap(({ params }) => params.messages.map(({ source }) => source)),
      ['user', 'plugin:dsh-repeat-guard-go', 'tool'],
    );
  },
);
