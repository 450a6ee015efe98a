// Makes the README's picture from `imvar demo`: npm run screenshot

import { join } from 'node:path';
import { Folder, launch, open } from './support.js';

const [browser, folder] = [await launch(), new Folder()];
folder.imvar('demo');
const page = await open(browser, folder.url('imvar-demo/report/index.html'), {
  viewport: { width: 1280, height: 760 },
});
await page.locator('.notes .tag').last().waitFor();
await page.screenshot({ path: join(import.meta.dirname, '../../docs/report.png') });
await browser.close();
folder.remove();
