// An Ollama of our own, on loopback, that serves one downloaded model.

import { execFile, spawn } from 'node:child_process';
import { once } from 'node:events';
import { writeFileSync } from 'node:fs';
import { type AddressInfo, createServer } from 'node:net';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { scratchFolder, until } from '../testing/scratch.ts';

// ChatML.
const TEMPLATE = `<|im_start|>system
You are a helpful AI assistant.{{ range .Messages }}<|im_end|>
<|im_start|>{{ .Role }}
{{ .Content }}{{ end }}<|im_end|>
<|im_start|>assistant
`;

// One thread, since on a busy machine two are slower. No penalty, since that would hide the loops.
const PARAMETERS = ['stop <|im_end|>', 'num_ctx 8192', 'num_thread 1', 'repeat_penalty 1'];

async function freePort(): Promise<number> {
  const server = createServer().listen(0, '127.0.0.1');
  await once(server, 'listening');
  const { port } = server.address() as AddressInfo;
  await once(server.close(), 'close');
  return port;
}

/** Returns its base URL. It ends with this process. */
export async function startOllama(model: string, weights: string, slots: number): Promise<string> {
  const home = scratchFolder();
  const host = `127.0.0.1:${await freePort()}`;
  const env = {
    ...process.env,
    HOME: home,
    OLLAMA_MODELS: join(home, 'models'),
    OLLAMA_HOST: host,
    OLLAMA_NO_CLOUD: '1',
    OLLAMA_NUM_PARALLEL: String(slots),
    // On a CPU it is slower.
    OLLAMA_FLASH_ATTENTION: '0',
  };
  const server = spawn('ollama', ['serve'], { env, stdio: 'ignore' });
  process.prependOnceListener('exit', () => server.kill());
  await once(server, 'spawn');
  await until('Ollama answers', () => {
    if (server.exitCode !== null) throw new Error(`"ollama serve" exited with ${server.exitCode}`);
    return fetch(`http://${host}`).catch(() => undefined);
  });
  const modelfile = join(home, 'Modelfile');
  const lines = [`FROM "${weights}"`, `TEMPLATE """${TEMPLATE}"""`, ...PARAMETERS.map((line) => `PARAMETER ${line}`)];
  writeFileSync(modelfile, lines.join('\n'));
  await promisify(execFile)('ollama', ['create', model, '-q', 'q8_0', '-f', modelfile], { env, maxBuffer: 1 << 26 });
  return `http://${host}/v1`;
}
