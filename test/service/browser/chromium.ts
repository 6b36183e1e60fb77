import { existsSync } from 'node:fs'
import { delimiter, join } from 'node:path'
import { type Browser, chromium } from 'playwright-core'

const NAMES = ['chromium', 'chromium-browser', 'google-chrome']

/** The system's own, with a new profile, nothing of the real environment, and no traffic of its own. */
export function launchChromium(home: string): Promise<Browser> {
  const { PATH = '', CHROMIUM } = process.env
  const candidates = PATH.split(delimiter).flatMap((folder) => NAMES.map((name) => join(folder, name)))
  const executablePath = CHROMIUM ?? candidates.find((path) => existsSync(path))
  if (!executablePath) throw new Error('These tests need Chromium. Install it, or give its path in CHROMIUM.')
  return chromium.launch({
    executablePath,
    env: { PATH, HOME: home },
    args: [
      '--disable-gpu',
      '--disable-quic',
      '--no-first-run',
      '--disable-background-networking',
      '--disable-component-update',
      '--disable-sync',
    ],
  })
}
