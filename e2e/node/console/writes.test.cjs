// A write is sent only when the user chose it, only once, and its outcome is shown.
const assert = require('node:assert/strict');
const { test } = require('node:test');
const { specOf, startAPI } = require('./api.cjs');
const { eventually, startConsole, testTransports } = require('./harness.cjs');

async function fillInDelete(t) {
  const started = await startConsole(t, { large: true });
  await started.user.open('remove a book', 'DELETE /books/{id}');
  await started.user.fill({ path: { id: 7 } });
  return started;
}

test('Ctrl+Enter in the search box opens the match', async t => {
  const { api, user } = await fillInDelete(t);
  await user.search('fetch the cover');
  await user.press('Control+Enter');
  await user.sees('#title', 'GET /cover');
  await user.idle();
  assert.deepEqual(api.writes(), []);
});

test('nothing is called while an endpoint loads', async t => {
  const { api, user, page } = await fillInDelete(t);
  const release = await user.delay('get_endpoint');
  await user.search('fetch the cover');
  await page.click('#matches button:has-text("GET /cover")');
  await user.press('Control+Enter');
  await page.click('#send', { force: true });
  await user.idle();
  assert.deepEqual(api.writes(), []);
  assert.equal(api.requests.length, 0);
  await user.sees('#title', 'GET /cover');
  release();
  await user.call();
  await user.sees('#calls', 'OK');
  assert.deepEqual(api.requests.map(request => request.url), ['/cover']);
});

test('a late answer does not replace a newer choice', async t => {
  const { user, page } = await startConsole(t, { large: true });
  const releaseEndpoint = await user.delay('DELETE /books');
  await user.search('remove a book');
  await page.click('#matches button:has-text("DELETE /books")');
  const releaseSearch = await user.delay('add a book');
  await user.search('add a book');
  await user.press('Enter');
  await page.click('#matches button:has-text("GET /books/{id}")');
  await user.sees('#about', 'getBook');
  releaseEndpoint();
  releaseSearch();
  await user.idle();
  assert.equal(await page.textContent('#title'), 'GET /books/{id}');
  await user.sees('#about', 'getBook');
});

test('the arguments cannot name another endpoint', async t => {
  const { api, user } = await startConsole(t, { large: true });
  await user.open('add a book', 'POST /books');
  await user.type('{"endpoint": "DELETE /books/7"}');
  await user.call();
  await user.sees('#calls', 'Not sent');
  assert.deepEqual(api.writes(), []);
});

test('an endpoint that two APIs have goes to the one on screen', async t => {
  const apis = { north: await startAPI(t), south: await startAPI(t) };
  const flags = Object.entries(apis).flatMap(([name, api]) =>
    ['--spec', `${name}=${name}.json`, '--server-url', `${name}=${api.url}`, '--forward-header', `${name}=X-Key:Authorization`]);
  const { user, page } = await startConsole(t, { flags, files: { 'north.json': specOf(100), 'south.json': specOf(101) } });
  await page.fill('[data-header]', 'Bearer one-field-for-both');
  assert.equal(await page.locator('[data-header]').count(), 1);
  await user.search('remove a book');
  await page.click('#matches button:has-text("south: DELETE /books")');
  await user.call();
  await user.sees('#calls', 'OK');
  assert.deepEqual([apis.north.writes(), apis.south.writes()], [[], ['DELETE /books/0']]);
});

async function holdEnter({ page, user }) {
  for (let repeats = 0; repeats < 3; repeats++) {
    await page.keyboard.down('Enter');
    await user.idle();
  }
  await page.keyboard.up('Enter');
}

const pressesTooMany = {
  async 'a slow double click'({ page, user }) {
    await page.hover('#send');
    for (const clickCount of [1, 2]) {
      await page.mouse.down({ clickCount });
      await page.mouse.up({ clickCount });
      await user.idle();
    }
  },
  async 'holding Ctrl+Enter'(started) {
    await started.page.keyboard.down('Control');
    await holdEnter(started);
    await started.page.keyboard.up('Control');
  },
  async 'holding Enter on Call'(started) {
    await started.page.focus('#send');
    await holdEnter(started);
  },
  async 'a second press just after the answer'({ page, user }) {
    await page.clock.pauseAt(Date.now() + 10_000);
    await user.press('Control+Enter');
    await user.sees('#result', 'done');
    await user.press('Control+Enter');
    await user.idle();
    await page.clock.resume();
  },
  async 'a second press before the answer'({ api, user }) {
    api.hold();
    for (let presses = 0; presses < 2; presses++) {
      await user.press('Control+Enter');
      await user.idle();
    }
    api.release();
  },
};

for (const [name, press] of Object.entries(pressesTooMany)) {
  test(`${name} sends one write`, async t => {
    const started = await startConsole(t);
    const { api, user } = started;
    await user.open('createBook');
    await press(started);
    await user.sees('#result', 'done');
    assert.deepEqual(api.writes(), ['POST /books']);
    await user.call();
    await eventually('a second write that is meant', () => api.writes().length === 2);
  });
}

test('pressing Ctrl+Enter twice on a match opens it and sends nothing', async t => {
  const { api, user, page } = await startConsole(t);
  await page.clock.pauseAt(Date.now() + 10_000);
  await user.search('createBook');
  await user.press('Control+Enter');
  await user.sees('#title', 'createBook');
  await user.press('Control+Enter');
  await user.idle();
  assert.deepEqual(api.writes(), []);
});

test('Enter in a field sends nothing', async t => {
  const { api, user, page } = await fillInDelete(t);
  await user.press('Enter');
  await page.press('#token', 'Control+Enter');
  await page.press('#token', 'Enter');
  await user.idle();
  assert.deepEqual(api.writes(), []);
});

test('searching calls no operation that is named like the search tool', async t => {
  const { user, page } = await startConsole(t);
  const sent = [];
  page.on('request', request => sent.push(request.postData()));
  await user.open('rebuild the index', 'search_spec');
  assert.doesNotMatch(sent.join(), /tools\/call/);
});

async function startWrite({ api, user }) {
  await user.open('createBook');
  api.hold();
  await user.call();
  await eventually('the write to arrive', () => api.writes().length === 1);
}

testTransports('a write keeps its outcome when the user opens another tool or connects', {}, async started => {
  const { api, user, page } = started;
  await startWrite(started);
  await page.click('#connect button');
  await user.open('getBook');
  await page.click('#connect button');
  await user.idle();
  api.release();
  await user.sees('#result', 'done');
  await user.call();
  await user.sees('#result', '"id": 0');
  await page.click('#calls button:has-text("createBook"):has-text("OK")');
  await user.sees('#result', 'done');
  assert.deepEqual(api.writes(), ['POST /books']);
});

testTransports('a write keeps its outcome while the server stops', {}, async started => {
  const { api, server, user } = started;
  await startWrite(started);
  const stopped = server.stop();
  await user.idle();
  api.release();
  await stopped;
  await user.sees('#calls', 'OK');
});

testTransports('a write that is cut off has an unknown outcome', {}, async started => {
  await startWrite(started);
  await started.server.stop('SIGKILL');
  await started.user.sees('#calls', 'Outcome unknown');
});

testTransports('a call can be cancelled', {}, async started => {
  const { api, user, page } = started;
  await startWrite(started);
  await page.click('#cancel');
  await user.sees('#calls', 'Cancelled, outcome unknown');
  await eventually('apishelf to hang up', () => api.hangUps === 1);
  api.release();
  await user.call();
  await user.sees('#calls', 'OK');
});

test('the browser asks before leaving during a write', async t => {
  const started = await startConsole(t);
  await startWrite(started);
  const asked = started.page.waitForEvent('dialog');
  await started.page.evaluate(() => setTimeout(() => location.assign('/health')));
  await (await asked).dismiss();
  started.api.release();
  await started.user.sees('#calls', 'OK');
});

test('an open tool that changes or goes cannot be called', async t => {
  const { server, user, page } = await startConsole(t, { flags: ['--watch-spec'] });
  await user.open('getCover');
  const spec = specOf();
  spec.paths['/cover'] = { delete: spec.paths['/cover'].get };
  server.write('spec.json', spec);
  await user.sees('#obstacle', 'has changed');
  assert.equal(await user.canCall(), false);
  await page.click('#reopen');
  await user.sees('#about', 'DELETE /cover');
  await eventually('Call to work', user.canCall);

  delete spec.paths['/cover'];
  server.write('spec.json', spec);
  await user.sees('#obstacle', 'no longer');
  assert.equal(await user.canCall(), false);
});
