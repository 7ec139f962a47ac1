// What the turn's context and cleaning add before a request whose history has a million characters.

import { buildEngine, burst, deltas, prose, startBridge } from '../../bridge/testing/host.ts';

const STEPS = 250;
const SONG = 'Let me go.\n\nLet me run.\n\n'.repeat(40);
const ANSWER = [...deltas('Done.', 5, 0, 'text-delta'), { type: 'finish', reason: { kind: 'stop' } }];
process.stderr.write = () => true;

let lastId = 0;
const message = (role, kind, ...content) => ({ id: `m${++lastId}`, role, source: { kind }, content });
const step = (song) => [
  message(
    'assistant',
    'model',
    { type: 'reasoning', text: `${prose(2000 - song.length, lastId + 1)}.\n\n${song}` },
    { type: 'tool-call' },
  ),
  message('tool', 'tool', { type: 'text', text: prose(2000, lastId + 1) }),
];
const median = (values) => values.toSorted((a, b) => a - b)[values.length >> 1].toFixed(2);

const bridge = await startBridge(buildEngine());

/** The milliseconds from dsh's call until the provider is asked, and the characters that it is sent. */
async function request(session, messages, reply = ANSWER) {
  const started = performance.now();
  const seen = {};
  const provider = (sent) => {
    Object.assign(seen, { ms: performance.now() - started, sent });
    return burst(reply);
  };
  await Array.fromAsync(session.stream(provider, messages));
  return seen;
}

async function measure(name, songs) {
  const [firsts, laters] = [[], []];
  for (let run = 0; run < 11; run++) {
    const session = bridge.session();
    const messages = Array.from({ length: STEPS }, () => step(songs ? SONG : '')).flat();
    // The second cut asks for the cleaning.
    for (let cut = 0; songs && cut < 2; cut++) await request(session, messages, deltas(`${prose(200)}.\n${SONG}`));
    const first = await request(session, messages);
    if (songs && JSON.stringify(first.sent).length > JSON.stringify(messages).length - 200_000)
      throw new Error('not cleaned');
    firsts.push(first.ms);
    for (let n = 0; n < 20; n++) {
      messages.push(...step(''));
      laters.push((await request(session, messages)).ms);
    }
    session.dispose();
  }
  console.log(`${name}: median ${median(laters)} ms before a request, and ${median(firsts)} ms before the first`);
}

await measure('context', false);
await measure('context and cleaning', true);
await bridge.stop();
