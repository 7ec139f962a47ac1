// The other tests trust the scripted model to refuse what providers refuse.

import assert from 'node:assert/strict';
import { test } from 'node:test';
import { startModel } from './testing/model.ts';
import { answer } from './testing/script.ts';
import { signatureOf } from './testing/wire.ts';

const user = { role: 'user', content: 'Go.' };
const assistant = (...content) => ({ role: 'assistant', content });
const text = { type: 'text', text: 'Done.' };
const thought = { type: 'thinking', thinking: 'Hm.', signature: signatureOf('Hm.') };
const use = { type: 'tool_use', id: 'c', name: 'ls', input: {} };
const result = { role: 'user', content: [{ type: 'tool_result', tool_use_id: 'c', content: 'a' }] };
const reasoning = { type: 'reasoning', id: 'rs_1', summary: [{ text: 'Hm.' }], encrypted_content: signatureOf('Hm.') };
const said = { type: 'message', id: 'msg_2_rs_1', role: 'assistant', content: [{ text: 'Done.' }] };
const toolCall = { id: 'c', type: 'function', function: { name: 'ls', arguments: '{}' } };
const called = [
  { role: 'assistant', content: '', tool_calls: [toolCall] },
  { role: 'tool', tool_call_id: 'c', content: 'a' },
];
const calledWith = (thought) => [{ ...called[0], ...thought }, called[1]];

const speaks =
  (model, type = 'enabled') =>
  (...messages) => ['/messages', { model, max_tokens: 99, thinking: { type }, messages: [user, ...messages] }];
const [claude, deepSeek] = [speaks('claude'), speaks('deepseek-flash')];
const chat = (model, ...messages) => ['/chat/completions', { model, messages: [user, ...messages] }];
const gpt = (...items) => ['/responses', { model: 'gpt', input: [user, ...items, user] }];
const hasRecipe = process.platform !== 'win32';

for (const [name, [path, body], fault] of [
  ['a signed step and its result', claude(assistant(thought, use), result), /^$/],
  ['only thinking', claude(assistant(thought), user), /only thinking/],
  ['an empty message', chat('qwen', { role: 'assistant', content: ' ' }, user), /is empty/],
  ['an edited signed block', claude(assistant({ ...thought, thinking: 'H' }, text), user), /edited/],
  ['a call with no result', claude(assistant(thought, use), user), /no result/],
  ['a result with no call', claude(assistant(text), result), /of no call/],
  ['a turn that began without thinking', claude(assistant(use), result), /began without/],
  ['two assistant messages in a row', chat('qwen', assistant(text), assistant(text), user), /follows another/],
  ['a call that comes back without its reasoning', chat('qwen', ...called), /reasoning_content is missing/],
  ['a call with its reasoning', chat('qwen', ...calledWith({ reasoning_content: 'Hm.' })), /^$/],
  [
    'reasoning in a field that the server does not read',
    chat('qwen', ...calledWith({ reasoning: 'Hm.' })),
    /is missing/,
  ],
  [
    'reasoning in a field that the server forbids',
    chat('groq', ...calledWith({ reasoning_content: 'Hm.' })),
    /unsupported/,
  ],
  ['reasoning in details', chat('openrouter', ...calledWith({ reasoning_details: [{ text: 'Hm.' }] })), /^$/],
  [
    'empty details, which outweigh the text',
    chat('openrouter', ...calledWith({ reasoning: 'Hm.', reasoning_details: [] })),
    /is missing/,
  ],
  ['reasoning with its message', gpt(reasoning, said), /^$/],
  ['a lone reasoning item', gpt(reasoning), /only thinking/],
  ['reasoning before another message', gpt(reasoning, { ...said, id: 'msg_3' }), /lacks the item/],
  ['a message without its reasoning', gpt(said), /lacks its reasoning/],
  ['a step without thinking, with thinking off', speaks('deepseek-flash', 'disabled')(assistant(use), result), /^$/],
  ['a step without thinking', deepSeek(assistant(use), result), hasRecipe ? /must be passed back/ : /^$/],
  ['the same on chat completions', chat('deepseek-v4-pro', ...called), hasRecipe ? /must be passed back/ : /^$/],
]) {
  test(`the scripted model judges ${name}`, async (t) => {
    const model = await startModel([answer('Done.')]);
    t.after(model.close);
    const { status } = await fetch(model.url + path, { method: 'POST', body: JSON.stringify(body) });
    assert.match(model.refusals.join(), fault);
    assert.equal(status, model.refusals.length ? 400 : 200);
  });
}
