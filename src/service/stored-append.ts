import { InputError } from '../core/input-error.js'
import { isNumbered } from '../core/ledger/fold.js'
import { DIALECTS } from '../formats/dialects/index.js'
import { likelyFormat, requiredFormat } from '../formats/dialects/recognise-api.js'
import type { Draft } from '../formats/draft.js'
import { type ApiFormat, type FormatName, isHostFormat } from '../formats/format-name.js'
import { readConversation } from '../formats/index.js'
import { defined, type Fields, isTooDeep, MAX_DEPTH } from '../formats/json.js'
import type { ConversationInfo, LogRecord, Store } from '../store/store.js'

export interface AppendMessagesOptions {
  /** Makes a retry safe: messages under a key that the conversation already has are not appended again. */
  key?: string
  /** A key for each message, in place of `key`. */
  keys?: readonly string[]
  /** Given to each entry, as an ISO time. */
  time?: string
  /** Overrides recognition by shape. */
  format?: ApiFormat
  /** The conversation as it stands, where the caller knows it. It saves a query. */
  known?: ConversationInfo
}

const MOST_LOOKBACK = 256
const UNNAMED_CALL = /^unnamed_call_\d+$/

/** Appends all of a provider's messages, or none. The first append creates the conversation. */
export async function appendMessages(
  store: Store,
  id: string,
  given: readonly unknown[],
  { key, keys, time, format: chosen, known }: AppendMessagesOptions = {},
): Promise<ConversationInfo> {
  if (key !== undefined && typeof key !== 'string') throw new InputError('The key must be a string.')
  const messages = asJson(given)
  for (let found = known ?? (await store.find(id)); ; found = await store.find(id)) {
    const format = await formatWith(store, found, messages, chosen)
    const info = found ?? (await store.create({ id, format }))
    if (!found && (info.length > 0 || info.format !== format)) continue
    const entries = entriesAfter(await lastRound(store, info), messages, format, info.lastRef)
    const records = messages.map((message, index) => ({
      entries: (entries[index] ?? []).map((entry) => (time ? { ...entry, time } : entry)),
      message,
      ...defined({ key: key === undefined ? keys?.[index] : `${index}:${key}` }),
    }))
    const appended = await store.append(id, records, { ifLength: info.length, format })
    if (appended) return appended
  }
}

/** The messages as they will be read back. */
export function asJson(messages: readonly unknown[]): Fields[] {
  if (!Array.isArray(messages) || messages.length === 0) throw new InputError('Give a list of at least one message.')
  if (isTooDeep(messages))
    throw new InputError(`A message is nested more than ${MAX_DEPTH} levels deep, or contains itself.`)
  const json = JSON.stringify(messages, (_key, value: unknown) => {
    if (typeof value === 'bigint' || value instanceof ArrayBuffer || ArrayBuffer.isView(value))
      throw new InputError('A message holds a value that JSON cannot. Give bytes as base64, and a bigint as text.')
    return value
  })
  return JSON.parse(json)
}

/** Checks the messages. Plain text fits several formats, so a later message may be the first to show which it is. */
async function formatWith(
  store: Store,
  info: ConversationInfo | undefined,
  messages: readonly Fields[],
  chosen: ApiFormat | undefined,
): Promise<ApiFormat> {
  const stored = info?.format as FormatName | undefined
  if (stored && isHostFormat(stored))
    throw new InputError(`The conversation "${info?.id}" is read from a ${stored} transcript, so it takes no messages.`)
  const likely = likelyFormat(messages, {})
  const shown = chosen ?? requiredFormat(messages) ?? (likely === 'openai-chat' ? stored : likely)
  const alone = readConversation(messages, shown).format
  if (isHostFormat(alone))
    throw new InputError(`These are records of a ${alone} transcript, not a provider's messages.`)
  if (!info || alone === stored) return alone
  const earlier = (await store.read(info.id)).map(({ message }) => message)
  return readConversation([...earlier, ...messages], chosen).format as ApiFormat
}

/** The records back to the agent's last message: all that the reading of a new one depends on. */
async function lastRound(store: Store, { id, length }: ConversationInfo): Promise<LogRecord[]> {
  for (let count = 2; ; count *= 2) {
    const from = Math.max(0, length - count)
    const records = await store.read(id, from, length - from)
    const reachesAgent = records.some(({ entries }) => entries.some(({ kind }) => kind === 'agent' || kind === 'call'))
    if (reachesAgent || from === 0 || count >= MOST_LOOKBACK) return records
  }
}

/** The entries of each new message. A call without an id is named by its reference, so that batching cannot matter. */
function entriesAfter(before: LogRecord[], messages: Fields[], format: ApiFormat, lastRef: number): Draft[][] {
  const all = [...before.map(({ message }) => message as Fields), ...messages]
  const byMessage = all.map((): Draft[] => [])
  for (const { message, ...entry } of DIALECTS[format].read(all)) byMessage[message]?.push(entry)
  const callsOf = (entries: Draft[]) => entries.filter((entry) => entry.kind === 'call')
  const storedCalls = callsOf(before.flatMap(({ entries }) => entries))
  const names = new Map(
    callsOf(byMessage.slice(0, before.length).flat()).map(({ id }, at) => [id, storedCalls[at]?.id]),
  )
  const added = byMessage.slice(before.length)
  for (const [index, entry] of added.flat().filter(isNumbered).entries()) {
    if (entry.kind === 'result') entry.callId = names.get(entry.callId) ?? entry.callId
    if (entry.kind !== 'call' || !UNNAMED_CALL.test(entry.id)) continue
    const name = `unnamed_call_${lastRef + index + 1}`
    names.set(entry.id, name)
    entry.id = name
  }
  return added
}
