import { existsSync } from 'node:fs'
import { expect, onTestFinished } from 'vitest'
import { type ProviderRequest, type Reply, type Script, startProvider } from '../../support/provider-server/index.js'
import { testSandbox } from '../harness/test-sandbox.js'
import { type Driver, WINDOW } from './driver.js'

export const RULE = 'Never touch the legacy/ folder, whatever happens.'
export const BRIEFING = '# Threadkeep briefing'
export const CAPSULE = '# Threadkeep resume capsule'
/** A native summary that keeps nothing. */
export const SUMMARY = 'Some work was done.'
/** Over the pressure threshold, and short of where a host compacts. */
export const PRESSED = { input: 170_000 }
export const FULL = { input: 195_000 }

export const timesIn = (text: string, part: string): number => text.split(part).length - 1

/** A scratch home with Threadkeep installed in one host, and a strict provider that must find no fault. */
export async function setUp<Host extends Driver>(driver: Host, settings: object = {}) {
  const box = testSandbox(driver.host)
  const replies: (Reply | string | Script)[] = []
  const summaries: ProviderRequest[] = []
  const turns: ProviderRequest[] = []
  const observer = { requests: [] as ProviderRequest[], script: (() => '{"edits":[]}') as Script }
  const provider = await startProvider({
    window: WINDOW,
    script(request) {
      if (request.text.includes('You keep notes on a conversation')) {
        observer.requests.push(request)
        return observer.script(request)
      }
      if (driver.isSummaryRequest(request)) {
        summaries.push(request)
        return SUMMARY
      }
      turns.push(request)
      const reply = replies.shift() ?? 'Done.'
      return typeof reply === 'function' ? reply(request) : reply
    },
  })
  onTestFinished(async () => {
    await provider.close()
    expect(provider.faults).toEqual([])
  })
  driver.configure(box, provider.url)
  box.write(`${box.data}/settings.json`, { observer: false, ...settings })
  expect(await box.threadkeep('install', driver.host)).toMatchObject({ status: 0, stderr: '' })
  await driver.afterInstall?.(box)

  return {
    box,
    provider,
    /** The host's requests for a summary, and its other requests. */
    summaries,
    turns,
    observer,
    /** Scripts the agent's next replies. */
    reply: (...next: typeof replies) => void replies.push(...next),
    start: (resumedId?: string) => driver.start(box, resumedId) as ReturnType<Host['start']>,
    /** All that the model was sent for its last reply. */
    sent: () => turns.at(-1)?.text ?? '',
    /** Resolves once the stored log holds this text. */
    async stored(text: string) {
      await expect.poll(() => existsSync(`${box.data}/sessions/LIVE-COMPRESSION.md`)).toBe(true)
      await expect.poll(async () => (await box.threadkeep('export')).stdout).toContain(text)
    },
  }
}
