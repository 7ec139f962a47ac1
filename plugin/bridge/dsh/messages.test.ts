import assert from 'node:assert/strict';
import { test } from 'node:test';
import { unreadHistory } from '../shared/texts.ts';
import { noticeMessage, shape } from './messages.ts';

test("a summary is clamped to dsh's 120 units without splitting a character", () => {
  const summaryOf = (summary) => noticeMessage({ header: { version: 4 } }, { parts: [], summary }).source.summary;
  assert.equal(summaryOf('😀'.repeat(100)), '😀'.repeat(60));
  assert.equal(summaryOf(`a${'😀'.repeat(100)}`), `a${'😀'.repeat(59)}`);
});

const message = (id, kind, text) => ({
  id,
  role: kind === 'model' ? 'assistant' : 'user',
  source: { kind },
  content: [{ type: 'text', text }],
});

test('only what is new is read, and never the model’s own words', () => {
  const nested = {
    ...message('d', 'tool'),
    content: [{ type: 'tool-result', content: [{ type: 'text', text: 'result' }] }],
  };
  const all = [message('a', 'user', 'task'), message('b', 'model', 'reply'), message('c', 'model', 'more'), nested];
  assert.deepEqual(unreadHistory(shape, all, 'a'), {
    messages: [{ source: 'tool', text: 'result' }],
    upTo: 'd',
  });
  assert.equal(unreadHistory(shape, all, 'd'), undefined);
  assert.equal(unreadHistory(shape, all, 'compacted away').messages.length, 2);
});

test('of a long history the latest results are read, and the request that lies behind them', () => {
  const results = Array.from({ length: 100 }, (_, n) => message(`r${n}`, 'tool', `${n} ${'x'.repeat(50_000)}`));
  const { messages } = unreadHistory(shape, [message('a', 'user', 'the task'), ...results]);
  assert.deepEqual([messages[0].text, messages.at(-1).text.slice(0, 3), messages.length], ['the task', '99 ', 7]);
});
