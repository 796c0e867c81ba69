// Signs in to Gitea in Chromium, grants the client access, and follows the redirect back to apishelf.
// usage: signin.cjs CHROMIUM ADDRESS USER PASSWORD
const { chromium } = require('playwright-core');

const [executablePath, address, user, password] = process.argv.slice(2);

(async () => {
  const browser = await chromium.launch({ executablePath, args: ['--disable-background-networking'] });
  try {
    const page = await browser.newPage();
    page.setDefaultTimeout(90_000);
    await page.goto(address);
    await page.fill('[name=user_name]', user);
    await page.fill('[name=password]', password);
    await page.keyboard.press('Enter');
    await page.click('#authorize-app');
    await page.getByText('You can close this tab').waitFor();
  } finally {
    await browser.close();
  }
})().catch(error => {
  console.error(error);
  process.exit(1);
});
