// Arguments go out as they were typed, and results are shown as they came.
const assert = require('node:assert/strict');
const fs = require('node:fs');
const { test } = require('node:test');
const { markup } = require('./api.cjs');
const { eventually, startConsole, testTransports } = require('./harness.cjs');

testTransports('a large response is marked as a preview, and one click queries it', {}, async ({ api, user, page }) => {
  await user.open('listBooks');
  await user.call();
  await user.sees('#stored', 'preview');
  await page.click('#connect button');
  await page.click('#query');
  await user.sees('#calls', /query_result r\d+OK/);
  await user.sees('#result', 'Book 9');
  await user.fill({ select: '.[-1].title' });
  await user.call();
  await user.sees('#result', '"Book 3999"');
  assert.equal(api.requests.length, 1);

  await page.click('#calls button:has-text("listBooks")');
  await user.open('query_result');
  await user.sees('#handle', /^r\d+$/);
});

test('on SSE, a handle outlives the idle time of a session', async t => {
  const { server, user, page } = await startConsole(t, { transport: 'sse', flags: ['--sse-session-ttl-ms', '3000'] });
  await user.open('listBooks');
  await user.call();
  await user.sees('#stored', 'preview');
  await (await fetch(`${server.url}/sse`)).text(); // This ends when a newer session has expired.
  await page.click('#query');
  await user.sees('#calls', /query_result r\d+OK/);
});

test('typed arguments survive opening a tool again', async t => {
  const { user, page } = await startConsole(t, { large: true });
  await user.open('get a book', 'GET /books/{id}');
  await user.fill({ path: { id: 7 } });
  await user.open('remove a book', 'DELETE /books/{id}');
  assert.deepEqual((await user.typed()).path, { id: 0 });
  await user.open('get a book', 'GET /books/{id}');
  assert.deepEqual((await user.typed()).path, { id: 7 });
  await page.click('#reset');
  assert.deepEqual((await user.typed()).path, { id: 0 });
});

for (const large of [false, true]) {
  test(`large integers keep every digit (${large ? 'endpoint' : 'tool'})`, async t => {
    const { user, page } = await startConsole(t, { large });
    await user.open('read the errata', /errata/i);
    assert.match(await page.inputValue('#arguments'), /9007199254740993/);
    await user.type('{"query": {"edition": 9007199254740995}}');
    await user.call();
    await user.sees('#result', '"id": 9007199254740995');
  });
}

test('arguments that are no JSON object are not sent', async t => {
  const { api, user, page } = await startConsole(t);
  await user.open('getCover');
  for (const [typed, complaint] of [['{"select": ', 'not JSON'], ['[]', 'object']]) {
    await page.fill('#arguments', typed);
    await user.call();
    await user.sees('#result', complaint);
  }
  assert.equal(api.requests.length, 0);
});

test('a script is edited as plain text', async t => {
  const { api, user, page } = await startConsole(t);
  await user.open('read_script');
  await user.type('const {body} = await api.call("GET /books");\nreturn body.length + " books";');
  await user.call();
  await user.sees('#result', '4000 books');

  await user.open('run_script');
  await user.type('await api.call("DELETE /books/7");');
  await page.fill('#arguments', '{"writes": {"DELETE /books/{id}": 1}}');
  await user.call();
  await user.sees('#calls', /run_scriptOK/);
  assert.deepEqual(api.writes(), ['DELETE /books/7']);
});

test('an image is shown, and another file can be saved', async t => {
  const { user, page } = await startConsole(t);
  await user.open('getCover');
  await user.call();
  await eventually('the image', () => page.evaluate(() => document.querySelector('img')?.naturalWidth === 1));

  await user.open('getLeaflet');
  await user.call();
  const [download] = await Promise.all([page.waitForEvent('download'), page.click('#media a')]);
  assert.deepEqual([...fs.readFileSync(await download.path())], [0x25, 0, 0xff]);
});

test('markup in a spec or a response stays text', async t => {
  const { user, page } = await startConsole(t);
  await user.open('readNotices');
  await user.sees('#matches', markup);
  await user.sees('#about', markup);
  await user.call();
  await user.sees('#result', '<img');
  assert.equal(await page.locator('img').count(), 0);
  await user.open('getLogo');
  await user.call();
  await user.sees('#result', 'svg');
  assert.equal(await page.locator('img, svg').count(), 0);
});

for (const viewport of [{ width: 1200, height: 500 }, { width: 360, height: 640 }]) {
  test(`a result scrolls into view at a width of ${viewport.width}`, async t => {
    const { user, page } = await startConsole(t, { viewport });
    await user.open('listBooks');
    assert.ok((await page.locator('#send').boundingBox()).y < viewport.height - 20, 'Call is off the screen');
    for (const select of ['.[:100]', '.[100:200]']) {
      await user.fill({ select });
      await eventually('Call to work', user.canCall);
      await user.press('Control+Enter');
      await user.sees('#result', select === '.[:100]' ? 'Book 99' : 'Book 199');
      const { y } = await page.locator('#result').boundingBox();
      assert.ok(y >= 0 && y < viewport.height / 2, `the result starts at ${y}`);
      assert.equal(await page.$eval('#result', result => result.scrollTop), 0);
      await page.$eval('#result', result => result.scrollTo(0, 1000));
    }
    assert.ok(await page.evaluate(() => document.documentElement.scrollWidth <= innerWidth));
  });
}
