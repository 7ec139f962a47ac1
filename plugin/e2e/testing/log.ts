// Reads what dsh logged.

import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { zstdDecompressSync } from 'node:zlib';

// biome-ignore lint/suspicious/noExplicitAny: dsh's log format, read freely by tests
export type LogEvent = { type: string; data: any };

export interface SessionLog {
  id: string;
  version: number;
  isSubagent: boolean;
  events: LogEvent[];
  /** The `data` of each event of a type. */
  of(type: string): LogEvent['data'][];
  /** The messages that Repeat Guard sent. */
  notices: LogEvent['data'][];
}

function unpack(path: string): string {
  let rest = readFileSync(path);
  if (!path.endsWith('.zstd')) return rest.toString();
  // Node stops after one frame, and a log has many.
  const frames: Buffer[] = [];
  while (rest.length > 0) {
    const { buffer, engine } = zstdDecompressSync(rest, { info: true }) as never as {
      buffer: Buffer;
      engine: { bytesWritten: number };
    };
    frames.push(buffer);
    rest = rest.subarray(engine.bytesWritten);
  }
  return Buffer.concat(frames).toString();
}

/** Top-level sessions first. */
export function readLogs(home: string): SessionLog[] {
  const files = readdirSync(join(home, 'sessions'), { recursive: true, withFileTypes: true });
  return files
    .filter(({ name }) => /^session.*\.jsonl(\.zstd)?$/.test(name))
    .map(({ parentPath, name }) => {
      const lines = unpack(join(parentPath, name)).split('\n').slice(0, -1);
      const [header, ...events] = lines.map((line) => JSON.parse(line));
      const of = (type: string) => events.filter((event) => event.type === type).map((event) => event.data);
      const notices = of('user/message').filter(({ source }) => JSON.stringify(source).includes('dsh-repeat-guard-go'));
      return {
        id: header?.id,
        version: header?.version,
        isSubagent: header?.origin === 'subagent',
        events,
        of,
        notices,
      };
    })
    .sort((a, b) => Number(a.isSubagent) - Number(b.isSubagent));
}
