import assert from 'node:assert/strict';
import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import { guardLines, startDsh, until } from './testing/dsh.ts';
import { eventsIn, noteEvents } from './testing/giveup.ts';
import { bash, sing, THOUGHT, times } from './testing/script.ts';

const KEY = 'sk-9Qm4Tz7Lw2Xc8Vb5Nr1Ks6Hd3';
const PASSWORD = 'plum-Otter-7731';
const BEARER = 'c2VjcmV0LWJlYXJlci05OTgxMjM0NTY3';

test('credentials stay out of stderr, stored files, reports and the onGiveUp event', async (t) => {
  const deploy = (n) => bash(`node -e "process.exit(7)" DEPLOY_TOKEN=${KEY}`, `Deploy ${n}`);
  const script = [
    ...times(4, deploy),
    sing(`${THOUGHT}The database is at postgres://app:${PASSWORD}@db/shop and it is up.\n\n`),
    sing(`${THOUGHT}- name: DB_PASSWORD\n  value: ${PASSWORD}\n\ndefine('DB_PASSWORD', '${PASSWORD}');\n\n`),
    sing(THOUGHT, `I will send Authorization: Bearer ${BEARER} to the registry once more.\n`),
  ];
  const dsh = await startDsh(t, { script, settings: { maxResumes: 3, onGiveUp: noteEvents() } });
  const run = await dsh.ask(`API_KEY=${KEY} deploy the shop.`);
  await until('onGiveUp has run', () => eventsIn(dsh).length);

  const report = join(dsh.workspace, 'report.html');
  async function scan(...flags) {
    const { stdout } = await dsh.run('plugin', '--profile', 'headless', 'exec', 'dsh-repeat-guard', 'scan', ...flags);
    return stdout;
  }
  const stored = readdirSync(join(dsh.home, 'repeat-guard'), { recursive: true, withFileTypes: true })
    .filter((entry) => entry.isFile())
    .map(({ parentPath, name }) => readFileSync(join(parentPath, name), 'utf8'));
  const places = {
    stderr: guardLines(run).join('\n'),
    files: stored.join('\n'),
    event: JSON.stringify(eventsIn(dsh)),
    json: await scan('--json'),
    text: await scan(),
    html: await scan('--html', report).then(() => readFileSync(report, 'utf8')),
  };

  assert.match(run.stdout, /^\[Repeat Guard\]/);
  assert.match(places.files, /The build fails in the parser/, 'the rest of the excerpt is kept');
  for (const [place, text] of Object.entries({ ...places, ending: run.stdout })) {
    assert.ok(text.length > 100, `${place} is only ${text}`);
    for (const secret of [KEY, PASSWORD, BEARER])
      assert.ok(!text.includes(secret.slice(3, 13)), `${place} holds ${secret}`);
  }
});
