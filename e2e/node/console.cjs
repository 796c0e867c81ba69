// Uses the console in Chromium, by keyboard alone.
// usage: console.cjs CHROMIUM SEARCH-MODE-ORIGIN OPERATIONS-MODE-ORIGIN [SCREENSHOT-FOLDER]
const assert = require('node:assert/strict');
const { chromium } = require('playwright-core');

const [executablePath, searchOrigin, operationsOrigin, screenshots] = process.argv.slice(2);

// withConsole runs steps on a fresh page, which must stay on its origin and run no markup.
async function withConsole(browser, url, steps) {
  const page = await browser.newPage({ viewport: { width: 1180, height: 600 } });
  page.setDefaultTimeout(60_000);
  const faults = [];
  page.on('pageerror', error => faults.push(error.message));
  page.on('console', message => message.text().includes('Content Security Policy') && faults.push(message.text()));
  page.on('request', request => new URL(request.url()).origin !== new URL(url).origin && faults.push(request.url()));
  await page.goto(url);
  const user = {
    page,
    sees: (selector, hasText) => page.locator(selector, { hasText }).first().waitFor(),
    press: key => page.keyboard.press(key),
    async type(text) {
      await page.keyboard.press('ControlOrMeta+A');
      await page.keyboard.insertText(text);
    },
    async search(words) {
      await user.press('Escape');
      await user.type(words);
      await user.press('Enter');
    },
    prefilled: async () => JSON.parse(await page.inputValue('#arguments')),
    shoot: name => screenshots && page.screenshot({ path: `${screenshots}/${name}.png` }),
  };
  await steps(user);
  assert.equal(await page.locator('img').count(), 0);
  assert.equal(await page.title(), 'apishelf console');
  assert.deepEqual(faults, []);
  await page.close();
}

async function searchMode(user, transport) {
  await user.sees('#status', '401');
  await user.type('console-token');
  await user.press('Enter');
  await user.sees('#status', transport);
  await user.sees('#matches', 'search_spec');

  await user.search('get a pet');
  await user.sees('#title', 'GET /pets/{petId}');
  await user.sees('#about', 'chip');
  assert.deepEqual(await user.prefilled(), { endpoint: 'GET /pets/{petId}', path: { petId: 0 } });
  await user.type('{\n  "endpoint": "GET /pets/{petId}",\n  "path": {\n    "petId": 9007199254740993\n  }\n}');
  await user.press('Control+Enter');
  await user.sees('#summary', /^OK · \d+ ms · \d+ B$/);
  await user.sees('#result', '"id": 9007199254740993');
  await user.shoot(`console-${transport.split(' ')[0].toLowerCase()}`);

  await user.type('{"endpoint": ');
  await user.press('Control+Enter');
  await user.sees('#result', 'not JSON');
  await user.type('{"endpoint": "GET /pet"}');
  await user.press('Control+Enter');
  await user.sees('#summary', 'Error');

  await user.search('admit');
  await user.sees('#title', 'POST /pets');
  assert.deepEqual(await user.prefilled(), { endpoint: 'POST /pets', body: { name: '', species: 'cat' } });

  await user.search('notices');
  await user.sees('#about', '<img');
  await user.press('Tab');
  await user.press('Enter');
  await user.sees('#result', '<img');
}

async function operationsMode(user) {
  await user.sees('#matches', 'admitPet');
  await user.press('ArrowDown');
  await user.press('ArrowDown');
  await user.press('Enter');
  await user.sees('#title', 'admitPet');
  assert.deepEqual(await user.prefilled(), { body: { name: '', species: 'cat' } });
  await user.press('Control+Enter');
  await user.sees('#result', '"status": 201');
  await user.page.emulateMedia({ colorScheme: 'dark' });
  await user.shoot('console-dark');
  await user.page.setViewportSize({ width: 400, height: 1000 });
  assert.ok(await user.page.evaluate(() => document.documentElement.scrollWidth <= innerWidth));
  await user.shoot('console-narrow');
}

async function main() {
  const browser = await chromium.launch({ executablePath, args: ['--disable-gpu', '--disable-quic'] });
  try {
    await withConsole(browser, `${searchOrigin}/test/streamable`, user => searchMode(user, 'Streamable HTTP'));
    await withConsole(browser, `${searchOrigin}/test/sse`, user => searchMode(user, 'SSE'));
    await withConsole(browser, `${operationsOrigin}/test/streamable`, operationsMode);
  } finally {
    await browser.close();
  }
}

main();
