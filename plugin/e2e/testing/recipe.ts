// deepseek-recipe, the converter that DeepSeek's API puts each request through. One Python serves a whole test file.

import { spawn } from 'node:child_process';
import type { Socket } from 'node:net';
import { join } from 'node:path';
import { createInterface } from 'node:readline';

type Convert = (path: string, body: object) => Promise<string | null>;

function start(): Convert {
  const env = { ...process.env, PYTHONPATH: join(process.env.REPEAT_GUARD_TOOLS ?? '', 'recipe') };
  const python = spawn('python3', [join(import.meta.dirname, 'recipe.py')], {
    env,
    stdio: ['pipe', 'pipe', 'inherit'],
  });
  // It ends with this process, when its stdin closes. Until then a failure shows as a missing answer.
  for (const part of [python, python.stdin as Socket, python.stdout as Socket]) part.on('error', () => {}).unref();
  const answers = createInterface(python.stdout)[Symbol.asyncIterator]();
  return async (path, body) => {
    python.stdin.write(`${JSON.stringify([path, body])}\n`);
    const { value, done } = await answers.next();
    return done ? 'deepseek-recipe is not running; scripts/test installs it' : JSON.parse(value);
  };
}

let convert: Convert | undefined;

/** Resolves to why DeepSeek would refuse the request. The package has no build for Windows. */
export async function deepSeekFault(path: string, body: object): Promise<string | null> {
  if (process.platform === 'win32') return null;
  convert ??= start();
  return convert(path, body);
}
