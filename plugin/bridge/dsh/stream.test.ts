import assert from 'node:assert/strict';
import { after, mock, test } from 'node:test';
import { setTimeout as sleep } from 'node:timers/promises';
import fc from 'fast-check';
import { buildEngine, burst, deltas, prose, startBridge } from '../testing/host.ts';

const engine = buildEngine();
const bridge = await startBridge(engine);
const stderr = mock.method(process.stderr, 'write', () => true);
after(() => bridge.stop());

const STOP = { type: 'finish', reason: { kind: 'stop' } };
const OPENING = 'The 😀 glyph and 𠮷 both break the parser, so the marker must be printed first, and then read.\n';
const SONG = '好。\n做。\n'.repeat(400);
const placeholder = (index) => [
  { type: 'block-start', index, blockType: 'text' },
  { type: 'text-delta', index, text: '…' },
  { type: 'block-end', index, block: { type: 'text', text: '…' } },
];
const start = (index, blockType) => ({ type: 'block-start', index, blockType });

test("a stream with no loop comes out as it went in, though the answer's end may come later", async () => {
  const ending = fc.constantFrom('stop', 'max-tokens', 'tool-calls', 'error', 'aborted', 'from-the-future');
  const piece = fc.oneof(
    fc.record({ index: fc.nat(3), length: fc.nat(700), size: fc.integer({ min: 1, max: 400 }) }),
    fc.constantFrom(
      { type: 'usage', usage: {} },
      { type: 'from-the-future', index: 9 },
      { type: 'tool-call-delta', index: 8 },
    ),
    fc.nat(3).map((index) => ({
      type: 'block-end',
      index,
      block: { type: index % 2 ? 'text' : 'reasoning', text: 'Stored.' },
    })),
  );
  const property = fc.asyncProperty(fc.array(piece), ending, async (pieces, kind) => {
    const sent = pieces.flatMap((piece, n) =>
      'type' in piece
        ? [piece]
        : [
            ...deltas(
              `😀${prose(piece.length, n + 1)}好`,
              piece.size,
              piece.index,
              piece.index % 2 ? 'text-delta' : 'reasoning-delta',
            ),
          ],
    );
    sent.push(...deltas('An answer.', 4, 5, 'text-delta'), { type: 'finish', reason: { kind }, replayState: {} });
    const session = bridge.session();
    const received = await Array.fromAsync(session.stream(burst(sent.map(Object.freeze))));
    session.stopping();
    session.dispose();

    const endsAnswer = (chunk) => chunk.block?.type === 'text';
    const sorted = (chunks) => chunks.toSorted((a, b) => endsAnswer(a) - endsAnswer(b));
    assert.equal(received.length, sent.length);
    assert.ok(sorted(received).every((chunk, n) => chunk === sorted(sent)[n]));
    assert.equal(received.at(-1), sent.at(-1));
    assert.deepEqual(session.steers, []);
  });
  await fc.assert(property, { seed: 1, numRuns: 200 });
  assert.equal(stderr.mock.callCount(), 0);
});

test('for any chunking of a burst, the same text is kept and at most 256 characters pass unjudged', async () => {
  const property = fc.asyncProperty(fc.integer({ min: 1, max: 300 }), async (size) => {
    const session = bridge.session();
    const received = await Array.fromAsync(session.stream(burst(deltas(OPENING + SONG, size))));
    session.stopping();
    session.stopping();
    session.dispose();

    assert.deepEqual(received.slice(-5), [
      { type: 'block-end', index: 0, block: { type: 'reasoning', text: OPENING } },
      ...placeholder(1),
      STOP,
    ]);
    const verdictAt = OPENING.length + '好。\n做。\n好。\n'.length;
    assert.ok((received.length - 6) * size <= verdictAt + 256);
    assert.equal(session.steers.length, 1);
  });
  await fc.assert(property, { seed: 1, numRuns: 100 });
});

test('a cut closes every open block, and leaves a completed one alone', async () => {
  const completed = { type: 'block-end', index: 0, block: { type: 'reasoning', text: 'Signed.' } };
  const sent = [
    start(0, 'reasoning'),
    completed,
    start(1, 'reasoning'),
    ...deltas('Aside.', 4, 2),
    ...deltas(OPENING + SONG, 4, 1),
  ];
  const received = await Array.fromAsync(bridge.session().stream(burst(sent)));
  const stored = received.filter(({ type }) => type === 'block-end').map(({ index, block }) => [index, block.text]);
  assert.deepEqual(stored, [
    [0, 'Signed.'],
    [1, OPENING],
    [2, 'Aside.'],
    [3, '…'],
  ]);
});

for (const [what, first] of [
  ['an unfinished tool call', start(1, 'tool-call')],
  ['an unknown block', start(1, 'hologram')],
]) {
  test(`nothing is cut once ${what} has begun`, async () => {
    const sent = [...deltas(OPENING), first, ...deltas(SONG), STOP];
    assert.deepEqual(await Array.fromAsync(bridge.session().stream(burst(sent))), sent);
  });
}

test('a verdict that comes when the model has moved on is dropped', async () => {
  const thought = [...deltas(`${OPENING}好。\nAnd so to the answer.`)];
  const rest = [...deltas(prose(600), 4, 1, 'text-delta'), STOP];
  const session = bridge.session();
  assert.deepEqual(await Array.fromAsync(session.stream(burst([...thought, ...rest]))), [...thought, ...rest]);
  session.stopping();
  assert.deepEqual(session.steers, []);
});

test("a provider's error passes unchanged, but one from the aborted request does not end the turn", async () => {
  const failure = new Error('connection reset');
  async function* failing(text) {
    try {
      yield* deltas(text);
    } finally {
      await Promise.reject(failure);
    }
  }
  await assert.rejects(Array.fromAsync(bridge.session().stream(failing(OPENING))), failure);
  assert.deepEqual((await Array.fromAsync(bridge.session().stream(failing(OPENING + SONG)))).at(-1), STOP);
});

test('a reader that leaves early ends the request', async () => {
  const upstream = burst(deltas(prose(1000)));
  for await (const _ of bridge.session().stream(upstream)) break;
  assert.equal((await upstream.next()).done, true);
});

test('a session disposed mid-stream is let go, and its stream passes', async () => {
  const session = bridge.session();
  const sent = [...deltas(OPENING + SONG), STOP];
  async function* disposing() {
    yield sent[0];
    session.dispose();
    await sleep(1);
    yield* sent.slice(1);
  }
  assert.deepEqual(await Array.fromAsync(session.stream(disposing())), sent);
});

test('a verdict that is still unapplied when the plugin unloads is dropped', async () => {
  const unloading = await startBridge(engine);
  const sent = [...deltas(OPENING + SONG, 300), STOP];
  const received = [];
  for await (const chunk of unloading.session().stream(burst(sent))) {
    if (received.push(chunk) === 1) await unloading.stop();
  }
  assert.deepEqual(received, sent);
});

test('a delta too long for one request is judged in pieces', async () => {
  const thought = `${prose(600_000)}\n`;
  const received = await Array.fromAsync(bridge.session().stream(burst(deltas(thought + SONG, 1 << 20))));
  assert.ok(received.at(-5).block.text === thought);
});

test('a loop is cut when the provider goes silent, and the request is aborted at once', async () => {
  let request: AbortSignal;
  async function* pausing(_messages, signal) {
    request = signal;
    yield* deltas(OPENING + SONG.slice(0, 60), 1000);
    await new Promise(() => {});
  }
  const received = await Array.fromAsync(bridge.session().stream(pausing));
  assert.deepEqual(received.slice(-4), [...placeholder(1), STOP]);
  assert.equal(request.aborted, true);
});

test('200 loops in 1.9 million characters are all cleaned at once, and every later request is the same', async () => {
  const thought = (n) => `${prose(4700, n + 1)}.\n\n${'Let me go.\n\nLet me run.\n\n'.repeat(200)}`;
  const history = Array.from({ length: 200 }, (_, n) => [
    { id: `a${n}`, role: 'assistant', source: { kind: 'model' }, content: [{ type: 'reasoning', text: thought(n) }] },
    { id: `u${n}`, role: 'user', source: { kind: 'user' }, content: [{ type: 'text', text: 'Go on.' }] },
  ]).flat();
  const session = bridge.session();
  const sent = [];
  const answer = [...deltas('An answer.', 4, 0, 'text-delta'), STOP];
  stderr.mock.resetCalls();
  for (const reply of [deltas(OPENING + SONG), deltas(OPENING + SONG), answer, answer]) {
    await Array.fromAsync(session.stream((messages) => sent.push(JSON.stringify(messages)) && burst(reply), history));
  }

  assert.ok(sent[1].length > 1_900_000 && sent[2].split('Let me go').length <= 201);
  assert.ok(sent[3] === sent[2]);
  assert.doesNotMatch(stderr.mock.calls.map((call) => call.arguments).join(), /engine/);
});

test('calls that are whole run after a cut, and the one that was cut has no arguments', async () => {
  const call = (index, text) =>
    [...deltas(text, 50)].map(({ text }) => ({
      type: 'tool-call-delta',
      index,
      id: `c${index}`,
      name: 'write',
      argumentsDelta: text,
    }));
  const junk = JSON.stringify({ content: 'The loader is checked once more. '.repeat(3000) });
  const session = bridge.session();
  const received = await Array.fromAsync(session.stream(burst([...call(0, '{"content":"a"}'), ...call(1, junk)])));

  assert.deepEqual(received.slice(-3), [
    {
      type: 'block-end',
      index: 0,
      block: { type: 'tool-call', id: 'c0', name: 'write', arguments: '{"content":"a"}' },
    },
    { type: 'block-end', index: 1, block: { type: 'tool-call', id: 'c1', name: 'write', arguments: '{}' } },
    { type: 'finish', reason: { kind: 'tool-calls' } },
  ]);
  assert.equal(session.steers.length, 1);
});
