import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, test } from 'node:test';
import { type Dsh, HOSTS, OLDEST_HOST, startDsh } from './testing/dsh.ts';
import { answer, bash, call, type ModelRequest, type Reply, sing, THOUGHT, THOUGHT_ZH } from './testing/script.ts';

interface Finding {
  turn: number;
  step: number;
  kind: string;
  action: string;
  outcome?: string;
}

async function scan(dsh: Dsh, ...args: string[]): Promise<string> {
  const run = await dsh.run('plugin', '--profile', 'headless', 'exec', 'dsh-repeat-guard', 'scan', ...args);
  assert.equal(run.code, 0, run.stderr);
  return run.stdout;
}

async function report(dsh: Dsh, ...args: string[]) {
  const result = JSON.parse(await scan(dsh, '--json', ...args));
  assert.deepEqual(result.problems, []);
  const found = result.findings.map(({ turn, step, kind, action, outcome = '' }: Finding) =>
    `${turn}.${step} ${kind} ${action} ${outcome}`.trim(),
  );
  return { ...result, found };
}

const SONG = '马上动手。\n\n好。\n\n做。\n\n'.repeat(50);
const songThen = ({ parts }: Reply): Reply => ({ parts: [{ think: THOUGHT_ZH + SONG }, ...parts] });
const thoughtOnly: Reply = { parts: [{ think: THOUGHT }] };
// A new description each time keeps dsh's own reminder out of it.
const again = (times: number, command: string) => Array.from({ length: times }, (_, i) => bash(command, `Try ${i}`));

for (const host of HOSTS) {
  describe(`scan of what dsh ${host} logged`, () => {
    test('shows what the guard would have done in an unguarded session', async (t) => {
      const dropped: Reply = { parts: [{ think: THOUGHT_ZH + SONG }, { drop: true }], pace: 2 };
      const script = [songThen(bash('echo a')), dropped, ...again(2, 'echo a'), ...again(2, 'exit 3'), thoughtOnly];
      const dsh = await startDsh(t, { host, script, env: { REPEAT_GUARD_MODE: 'off' } });
      assert.match(await scan(dsh), /No dsh session logs were found in .*主目录.sessions/);
      await dsh.ask();

      const result = await report(dsh);
      assert.deepEqual(result.found, [
        '1.1 singing cut',
        '1.2 singing cut',
        '1.3 repeat note',
        '1.5 futile-retry note',
        '1.6 unfinished continuation',
      ]);
      const [log] = dsh.logs();
      const logged = ['user/message', 'assistant/message', 'tool/result'].flatMap((type) => log.of(type));
      assert.deepEqual(
        [result.sessions, result.messages, result.userMessages, result.toolMessages, result.toolFailures],
        [1, logged.length, 1, 5, 2],
      );
      assert.ok(result.findings[0].loopChars > 0.9 * SONG.length && result.findings[0].loopChars <= SONG.length);
      assert.ok(result.findings[1].loopMs > 0);
      assert.equal(result.findings[0].model, dsh.model.requests[0].body.model);
      assert.equal(result.suggestedPhrases[0].phrase, '马上动手。');

      assert.match(await scan(dsh, '--html', './report.html'), /turn 1, step 1: singing; the guard would cut it/);
      assert.match(readFileSync(join(dsh.workspace, 'report.html'), 'utf8'), /<blockquote>[^<]*马上动手。/);
      assert.equal((await report(dsh, '--set', 'toolRepeat=false')).findings.length, 4);
    });

    test('shows what the live guard did, and what came of it', async (t) => {
      const atLimit = { ...thoughtOnly, atOutputLimit: true };
      const script = [sing(), sing(), ...again(3, 'echo a'), bash('echo b'), atLimit, answer('Fixed.')];
      const dsh = await startDsh(t, { host, script });
      await dsh.ask();

      const { found, guard } = await report(dsh);
      // How much of a song is logged after the verdict depends on timing.
      assert.deepEqual(
        found.map((line: string) => line.replace('singing', 'cut')),
        [
          '1.1 cut cut looped-again',
          '1.2 cut cut recovered',
          '1.5 repeat note recovered',
          '1.7 output-limit continuation recovered',
        ],
      );
      assert.deepEqual([guard.cuts, guard.notes, guard.continuations, guard.gaveUp], [2, 1, 1, 0]);
    });

    test('shows where the live guard gave up', async (t) => {
      const script = [sing(), sing(), ...again(12, 'echo a'), thoughtOnly];
      const dsh = await startDsh(t, { host, script, settings: { maxResumes: 1 } });
      for (const task of ['Sing.', 'Hammer.', 'Stall.']) assert.match((await dsh.ask(task)).stdout, /\[Repeat Guard\]/);

      const { sessions, found, guard } = await report(dsh);
      assert.equal(sessions, 3);
      assert.deepEqual(found.map((line: string) => line.replace('singing', 'cut')).sort(), [
        '1.1 cut cut looped-again',
        '1.1 unfinished continuation looped-again',
        '1.2 cut cut gave-up',
        '1.2 unfinished continuation gave-up',
        '1.3 repeat refusal gave-up',
      ]);
      assert.deepEqual([guard.cuts, guard.refusals, guard.continuations, guard.gaveUp], [2, 3, 1, 3]);
    });

    test("counts a subagent's session, but not the history that it inherited", async (t) => {
      const foreground = host === OLDEST_HOST && { run_in_background: false };
      const fork = call('subagent_fork', { description: 'Check', prompt: 'Child task.', ...foreground });
      const parent = [songThen(answer('First turn.')), fork];
      const child = again(2, 'exit 3');
      const script = ({ messages }: ModelRequest) => {
        const isChild = messages.some(({ role, text }) => role === 'user' && text.startsWith('Child task.'));
        return (isChild ? child : parent).shift() ?? answer('Done.');
      };
      // A fork inherits only finished turns, so a second message is queued.
      const name = new URL('testing/meddler.mjs', import.meta.url).href;
      const patch = () => [{ insert: [{ id: 'meddler', name, config: { action: 'queue', at: 'block-end' } }] }];
      const dsh = await startDsh(t, { host, script, patch, env: { REPEAT_GUARD_MODE: 'off' } });
      await dsh.ask();
      assert.match(JSON.stringify(dsh.logs()[1].of('assistant/message')), /First turn/);

      const result = await report(dsh);
      assert.deepEqual([result.sessions, result.subagentSessions, result.steps], [2, 1, dsh.model.requests.length]);
      assert.deepEqual(result.findings.map(({ kind }: Finding) => kind).sort(), ['futile-retry', 'singing']);
    });
  });
}
