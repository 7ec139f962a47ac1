import assert from 'node:assert/strict';
import { test } from 'node:test';
import { pluginMessage } from './host.ts';

test("a summary is clamped to dsh's 120 units without splitting a character", () => {
  const summaryOf = (text) => pluginMessage({ header: { version: 4 } }, ['text'], text).source.summary;
  assert.equal(summaryOf('😀'.repeat(100)), '😀'.repeat(60));
  assert.equal(summaryOf(`a${'😀'.repeat(100)}`), `a${'😀'.repeat(59)}`);
});
