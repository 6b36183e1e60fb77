import { existsSync, rmSync, writeFileSync } from 'node:fs'
import { closingQuestion } from '../../core/speech/replies.js'
import type { Store } from '../../store/store.js'
import { PRIVATE_FILE, privateFolder } from '../home.js'
import { readSettings } from '../settings.js'
import { compactionFolder, nowFile } from './files.js'
import { post } from './mailbox.js'
import { describePressure, type HostUsage, pressureOf } from './pressure.js'
import { offersCompaction } from './prose.js'

/**
 * To be called after each turn. Returns a line for the user, once each time that the threshold is crossed.
 * A yes to that line, or to the agent's own offer to compact, then counts as a request.
 */
export async function pressureWarning(
  store: Store,
  id: string,
  { lastReply, ...usage }: HostUsage & { lastReply?: string } = {},
  home?: string,
): Promise<string | undefined> {
  const pressure = await pressureOf(store, id, usage, readSettings(home))
  const mark = nowFile(id, 'warned', home)
  const isHigh = pressure.share >= pressure.threshold
  const isNews = isHigh && !existsSync(mark)
  if (!isHigh) rmSync(mark, { force: true })
  if (!isNews && lastReply === undefined) return undefined
  const reply = lastReply ?? (await storedReply(store, id))
  // Where the agent has asked something else, a yes is the answer to that.
  const takesYes = offersCompaction(reply) || (isNews && !usage.isShownLate && !awaitsAnswer(reply))
  if (takesYes) post(id, 'offer', { request: {}, takesBareYes: true }, home)
  if (!isNews) return undefined
  privateFolder(compactionFolder(home))
  writeFileSync(mark, '', { mode: PRIVATE_FILE })
  return `${describePressure(pressure)} ${takesYes && !usage.isShownLate ? 'Compact now? Answer "yes".' : 'Say "compact now" when it suits you.'}`
}

/** Whether a yes after this reply may be meant for the agent. */
export const awaitsAnswer = (reply: string) =>
  closingQuestion(reply) !== undefined ||
  /\b(?:let me know|if you(?:'d)? (?:want|like)|say the word)\b/i.test(reply.slice(-300))

const LAST_RECORDS = 8

async function storedReply(store: Store, id: string): Promise<string> {
  const from = Math.max(0, ((await store.find(id))?.length ?? 0) - LAST_RECORDS)
  const entries = (await store.read(id, from)).flatMap((record) => record.entries)
  return entries.findLast((entry) => entry.kind === 'agent')?.text ?? ''
}
