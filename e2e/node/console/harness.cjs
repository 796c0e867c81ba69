// Starts apishelf and Chromium for the console's tests. APISHELF and CHROMIUM name the two programs.
const assert = require('node:assert/strict');
const { spawn } = require('node:child_process');
const { once } = require('node:events');
const fs = require('node:fs');
const os = require('node:os');
const path = require('node:path');
const { after, before, test } = require('node:test');
const { setTimeout: sleep } = require('node:timers/promises');
const { chromium } = require('playwright-core');
const { specOf, startAPI } = require('./api.cjs');

const patienceMs = 30_000;

let browser;
before(async () => {
  const ignoreDefaultArgs = ['--disable-back-forward-cache'];
  browser = await chromium.launch({ executablePath: process.env.CHROMIUM, args: ['--disable-gpu', '--disable-quic'], ignoreDefaultArgs });
});
after(() => browser.close());

async function eventually(what, isTrue) {
  const deadline = Date.now() + patienceMs;
  while (!(await isTrue())) {
    assert.ok(Date.now() < deadline, `gave up waiting for ${what}`);
    await sleep(20);
  }
}

// startServer runs apishelf in a new folder that holds the files.
async function startServer(t, flags, files) {
  const folder = fs.mkdtempSync(path.join(os.tmpdir(), 'console'));
  let child;
  let port = '0';
  const server = {
    write(name, content) {
      fs.mkdirSync(path.dirname(path.join(folder, name)), { recursive: true });
      fs.writeFileSync(path.join(folder, name), typeof content === 'string' ? content : JSON.stringify(content));
    },
    async start(...more) {
      child = spawn(process.env.APISHELF, [...flags, ...more, '--cache-dir', 'cache', '--port', port], { cwd: folder });
      let log = '';
      child.stderr.on('data', text => (log += text));
      await eventually('apishelf to listen', () => /listening.*\n/.test(log) || child.exitCode !== null);
      assert.equal(child.exitCode, null, log);
      port = log.match(/listening.*?127\.0\.0\.1:(\d+)/)[1];
      server.url = `http://127.0.0.1:${port}`;
    },
    async stop(signal = 'SIGTERM') {
      if (child.kill(signal)) await once(child, 'exit');
    },
  };
  t.after(async () => {
    await server.stop('SIGKILL');
    fs.rmSync(folder, { recursive: true });
  });
  Object.entries(files).forEach(([name, content]) => server.write(name, content));
  await server.start();
  return server;
}

// openPage returns a user of a new page, which must stay on its origin and run no markup.
async function openPage(t, url, viewport) {
  const page = await browser.newPage({ viewport });
  page.setDefaultTimeout(patienceMs);
  const faults = [];
  page.on('pageerror', error => faults.push(error.message));
  page.on('console', message => message.text().includes('Content Security Policy') && faults.push(message.text()));
  page.on('request', request => new URL(request.url()).origin !== new URL(url).origin && faults.push(request.url()));
  t.after(async () => {
    const title = await page.title();
    await page.close();
    assert.deepEqual({ title, faults }, { title: 'apishelf console', faults: [] });
  });
  await page.clock.install();
  await page.goto(url);
  const user = {
    page,
    sees: (selector, hasText) => page.locator(selector, { hasText }).first().waitFor(),
    press: key => page.keyboard.press(key),
    typed: async () => JSON.parse(await page.inputValue('#arguments')),
    canCall: () => page.isEnabled('#send'),
    async type(text) {
      await user.press('ControlOrMeta+A');
      await page.keyboard.insertText(text);
    },
    async search(words) {
      await user.press('Escape');
      await user.type(words);
    },
    async open(words, title = words) {
      await user.search(words);
      await user.press('Enter');
      await user.sees('#title', title);
      await eventually('Call to work', user.canCall);
    },
    fill: async args => page.fill('#arguments', JSON.stringify({ ...(await user.typed()), ...args })),
    async call() {
      await eventually('Call to work', user.canCall);
      await page.focus('#send');
      await user.press('Control+Enter');
    },
    // delay holds back the page's requests that hold a text, and returns the function that lets them go.
    async delay(text) {
      const { promise, resolve } = Promise.withResolvers();
      await page.route(/mcp|messages/, async route => {
        if (route.request().postData()?.includes(text)) await promise;
        await route.fallback();
      });
      return resolve;
    },
    // idle gives whatever the page might wrongly do the time to happen.
    idle: () => sleep(700),
  };
  return user;
}

// startConsole serves a spec of the API, which is large if asked, and opens the console.
async function startConsole(t, { transport = 'streamable', large = false, flags = [], files, viewport = { width: 1200, height: 700 } } = {}) {
  const api = await startAPI(t);
  const server = files
    ? await startServer(t, flags, files)
    : await startServer(t, ['--spec', 'spec.json', '--server-url', api.url, ...flags], { 'spec.json': specOf(large ? 1000 : 0) });
  const user = await openPage(t, `${server.url}/test/${transport}`, viewport);
  await user.sees('#status', /tools|Not connected/);
  return { api, server, user, page: user.page };
}

// testTransports runs a test once for each way in which the page can be connected.
function testTransports(name, options, steps) {
  const ways = { streamable: {}, sse: { transport: 'sse' }, stateless: { flags: ['--stateless', ...(options.flags ?? [])] } };
  for (const [way, more] of Object.entries(ways)) {
    test(`${name} (${way})`, async t => steps(await startConsole(t, { ...options, ...more })));
  }
}

module.exports = { eventually, startConsole, testTransports };
