// The search box gives ranked hits, whatever the server holds.
const assert = require('node:assert/strict');
const { test } = require('node:test');
const { startConsole } = require('./harness.cjs');

const guide = '# Guide\n\n## Installing\n\nUnpack the archive.\n\n## Retries\n\nA request that has failed is retried twice.\n';

test('a small spec is searched in plain words', async t => {
  const { user } = await startConsole(t);
  await user.open('list all books', 'listBooks');
  await user.open('removing books', 'deleteBook');
  await user.open('getCo', 'getCover');
  await user.search('zeppelin');
  await user.sees('#matches', 'Nothing matches');
});

test('a large spec gives endpoints, and a tool by its name', async t => {
  const { user } = await startConsole(t, { large: true });
  await user.open('add a book', 'POST /books');
  assert.deepEqual(await user.typed(), { body: { title: '', genre: 'fiction' } });
  await user.open('list_endpoints');
});

test('a folder of docs is searched in plain words', async t => {
  const files = { 'docs/user guide.md': guide, 'docs/notes.md': 'Zeppelins are slow.\n' };
  const { user } = await startConsole(t, { flags: ['docs'], files });
  await user.open('how are failed requests retried', 'Retries');
  await user.sees('#about', 'retried twice');
  await user.open('slow zeppelins', /notes/i);
  await user.sees('#about', 'Zeppelins are slow');
});

test('several libraries are searched at once', async t => {
  const source = (kind, origin) => ({ type: 'disk', kind, origin });
  const libraries = [
    { name: 'one', sources: [source('docs', 'one')] },
    { name: 'two', sources: [source('docs', 'two'), source('schema', 'schemas')] },
  ];
  const schema = { $schema: 'https://json-schema.org/draft/2020-12/schema', $defs: { RetryPolicy: { type: 'object' } } };
  const files = { 'config.json': { libraries }, 'one/guide.md': '# Other\n\nNothing.\n', 'two/guide.md': guide, 'schemas/net.json': schema };
  const { user, page } = await startConsole(t, { flags: ['--config', 'config.json'], files });
  await user.open('retry', 'Retries');
  await user.sees('#about', 'retried twice');
  await page.click('#matches button:has-text("search_all_schemas")');
  await user.call();
  await user.sees('#result', 'RetryPolicy');
});

test('↓ right after typing keeps the focus', async t => {
  const { user, page } = await startConsole(t, { large: true });
  await user.search('add a book');
  await user.press('ArrowDown');
  await user.sees('#matches button:focus', 'POST /books');
  await user.press('ArrowDown');
  await user.idle();
  const second = await page.textContent('#matches button:focus b');
  assert.notEqual(second, 'POST /books');
  await user.press('Enter');
  await user.sees('#title', second);
});
