// A dsh plugin that pushes unpaced 4-character chunks through dsh's `llm/stream` hooks, and prints the CPU per chunk.

import { readFileSync } from 'node:fs';

const CHARACTERS_PER_ROUND = 1_000_000;
const ROUNDS = 11;

export function apply(ctx, { textFile }) {
  const prose = readFileSync(textFile, 'utf8');
  const kinds = {
    reasoning: { text: prose, chunk: (text) => ({ type: 'reasoning-delta', index: 0, text }) },
    arguments: {
      text: JSON.stringify({ content: prose }),
      chunk: (argumentsDelta) => ({ type: 'tool-call-delta', index: 0, id: 'call', name: 'write', argumentsDelta }),
    },
  };
  let chunks;
  async function* model() {
    for (const chunk of chunks) yield chunk;
  }

  async function measure(options, { text, chunk }, length) {
    chunks = Array.from({ length: length / 4 }, (_, n) => chunk(text.slice(4 * n, 4 * n + 4)));
    const rounds = [];
    for (let round = 0; round < ROUNDS; round++) {
      let count = 0;
      const before = process.cpuUsage();
      for (let sent = 0; sent < CHARACTERS_PER_ROUND; sent += length) {
        for await (const _ of ctx.get('llm').stream(options)) count++;
      }
      const { user, system } = process.cpuUsage(before);
      if (count !== CHARACTERS_PER_ROUND / 4) throw new Error('the stream was cut');
      rounds.push((user + system) / count);
    }
    return rounds.sort((a, b) => a - b)[ROUNDS >> 1];
  }

  let started = false;
  async function* run(options, next) {
    // Registered last, so that it stands where the provider would.
    const remove = ctx.on('llm/stream', (call, rest) => (call.purpose ? rest() : model()), { global: true });
    // A first pass lets the compiler warm up, and dsh finish booting.
    await measure(options, kinds.reasoning, 100_000);
    const figures = {};
    for (const [name, kind] of Object.entries(kinds)) {
      for (const length of [10_000, 1_000_000]) figures[`${name}, ${length}`] = await measure(options, kind, length);
    }
    process.stderr.write(`probe ${JSON.stringify(figures)}\n`);
    remove();
    yield* next();
  }
  const onStream = (options, next) => {
    if (started || options.purpose) return next();
    started = true;
    return run(options, next);
  };
  ctx.on('llm/stream', onStream, { global: true, prepend: true });
}
