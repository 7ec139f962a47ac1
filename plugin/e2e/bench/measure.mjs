// Times unpaced streams of 4-character chunks inside an agent's process.

import { readFileSync } from 'node:fs';

const CHARACTERS_PER_ROUND = 1_000_000;
const ROUNDS = 11;

/** Prints the CPU per chunk. `chunkOf` has a maker for each kind of stream, and `stream` plays chunks through the agent. */
export async function printFigures(chunkOf, stream) {
  const prose = readFileSync(process.env.PROBE_TEXT, 'utf8');
  const texts = { reasoning: prose, arguments: JSON.stringify({ content: prose }) };

  async function measure(kind, length) {
    const chunks = Array.from({ length: length / 4 }, (_, n) => chunkOf[kind](texts[kind].slice(4 * n, 4 * n + 4)));
    const rounds = [];
    for (let round = 0; round < ROUNDS; round++) {
      let count = 0;
      const before = process.cpuUsage();
      for (let sent = 0; sent < CHARACTERS_PER_ROUND; sent += length) {
        for await (const { type } of await stream(chunks)) if (type === chunks[0].type) count++;
      }
      const { user, system } = process.cpuUsage(before);
      if (count !== CHARACTERS_PER_ROUND / 4) throw new Error('the stream was cut');
      rounds.push((user + system) / count);
    }
    return rounds.sort((a, b) => a - b)[ROUNDS >> 1];
  }

  // A first pass lets the compiler warm up, and the agent finish booting.
  await measure('reasoning', 100_000);
  const figures = {};
  for (const kind of Object.keys(texts)) {
    for (const length of [10_000, 1_000_000]) figures[`${kind}, ${length}`] = await measure(kind, length);
  }
  process.stderr.write(`probe ${JSON.stringify(figures)}\n`);
}
