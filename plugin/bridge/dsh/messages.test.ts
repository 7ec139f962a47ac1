import assert from 'node:assert/strict';
import { test } from 'node:test';
import { isFromUser, pluginMessage } from './host.ts';

test("a summary is clamped to dsh's 120 units without splitting a character", () => {
  const summaryOf = (text) => pluginMessage({ header: { version: 4 } }, ['text'], text).source.summary;
  assert.equal(summaryOf('😀'.repeat(100)), '😀'.repeat(60));
  assert.equal(summaryOf(`a${'😀'.repeat(100)}`), `a${'😀'.repeat(59)}`);
});

test("typed messages and answers to a question are the user's; goals and plugins are not", () => {
  const kinds = ['user', 'user-question-reply', 'goal', 'plugin:dsh-repeat-guard-go', 'user-approval'];
  assert.deepEqual(
    kinds.filter((kind) => isFromUser({ kind })),
    ['user', 'user-question-reply'],
  );
});
