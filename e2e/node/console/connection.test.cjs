// The header and the tools stay true, and the page recovers by itself.
const assert = require('node:assert/strict');
const { test } = require('node:test');
const { specOf } = require('./api.cjs');
const { eventually, startConsole, testTransports } = require('./harness.cjs');

testTransports('the page works after Back', {}, async ({ api, user, page }) => {
  await user.open('getBook');
  await page.evaluate(() => addEventListener('pageshow', event => (window.wasCached = event.persisted)));
  await page.evaluate(() => setTimeout(() => location.assign('/health')));
  await page.waitForURL('**/health');
  // Playwright loses track of a page that comes out of the cache, so from here on the browser is asked directly.
  const devtools = await page.context().newCDPSession(page);
  const valueOf = async expression => (await devtools.send('Runtime.evaluate', { expression }).catch(() => ({}))).result?.value;
  await valueOf('history.back()');
  await eventually('the page to come out of the cache', () => valueOf('window.wasCached'));
  await user.press('Control+Enter');
  await eventually('the result', () => valueOf(`document.querySelector('#result').textContent.includes('"id": 0')`));
  assert.equal(api.requests.length, 1);
  await page.reload();
});

testTransports('the header and the tools follow a reload, a stop and a restart', { flags: ['--watch-spec'] }, async ({ server, user }) => {
  server.write('spec.json', specOf(1));
  await user.sees('#matches', 'crates0');
  await user.open('getBook');

  await server.stop();
  await user.sees('#status.bad', 'Not connected');
  assert.equal(await user.canCall(), false);

  await server.start('--name', 'successor', '--read-only');
  await user.sees('#status.good', 'successor');
  await user.call();
  await user.sees('#result', '"id": 0');
  await user.search('');
  await user.sees('#matches', 'listBooks');
  assert.doesNotMatch(await user.page.textContent('#matches'), /createBook/);
});

test('a call outlives its session', async t => {
  const { user } = await startConsole(t, { flags: ['--session-ttl-ms', '500'] });
  await user.open('getBook');
  await user.idle();
  await user.call();
  await user.sees('#result', '"id": 0');
});

test('an open page keeps its session in use', async t => {
  const { page } = await startConsole(t, { transport: 'sse' });
  const pinged = page.waitForResponse(response => response.request().postData()?.includes('"ping"'));
  await page.clock.fastForward('01:00');
  assert.equal((await pinged).status(), 202);
});

testTransports('an edited credential goes with the next call', { flags: ['--forward-header', 'X-Key:Authorization'] }, async ({ api, user, page }) => {
  await user.open('getBook');
  for (const [calls, key] of ['Bearer first-key', 'Bearer second-key'].entries()) {
    await page.fill('[data-header]', key);
    await user.call();
    await eventually('the call', () => api.requests.length > calls);
    assert.equal(api.requests[calls].headers.authorization, key);
  }
});

testTransports('a token may be pasted with or without Bearer', { flags: ['--http-auth-token', 'letmein'] }, async ({ user, page }) => {
  await user.sees('#status', '401');
  await user.type('Bearer letmein');
  await user.press('Enter');
  await user.sees('#status.good', 'tools');
  await user.open('createBook');
  await page.fill('#token', 'wrong');
  await user.call();
  await user.sees('#calls', 'Not sent');
  await user.sees('#status.bad', '401');
  await page.fill('#token', ' letmein ');
  await user.press('Enter');
  await user.sees('#status.good', 'tools');
});
