import { type HostEntry, isPastedBriefing } from '../../core/conversation/entry.js'
import { DIALECTS } from '../../formats/dialects/index.js'
import type { Fields } from '../../formats/json.js'
import type { CompactionRecord, ConversationInfo, LogRecord, Store } from '../../store/store.js'

type NewConversation = Pick<ConversationInfo, 'id' | 'format' | 'source'>

/** A host writes a briefing to its transcript as soon as it has it. */
const SAME_MOMENT_MS = 60_000

/**
 * Creates the conversation of a transcript. A session that was forked after a compaction opens with the briefing,
 * and has none of the entries that it cites. It gets a copy of them, so that each reference means what it did.
 */
export async function createFor(store: Store, info: NewConversation, records: readonly LogRecord[]) {
  const opening = records.find(({ entries }) => entries[0]?.kind !== 'place')?.entries[0]
  const entry = opening && { ...opening, message: 0 }
  const origin = entry && isPastedBriefing(entry) ? await originOf(store, info.format, entry) : undefined
  if (!origin) return store.create(info)
  return store.atomically(async (held) => {
    const created = await held.create(info)
    const copied = await held.append(info.id, await held.read(origin.id, 0, origin.length), { ifLength: 0 })
    if (!copied) return created
    for (const control of await held.controls(origin.id)) {
      const isProjects = control.action === 'add-rule' && control.afterRef === 0
      if (!isProjects && control.afterRef <= origin.lastRef) await held.addControl(info.id, control)
    }
    return copied
  })
}

async function originOf(store: Store, format: string, { text, time = '' }: HostEntry) {
  const mayBeIt = (compaction: CompactionRecord) =>
    compaction.state !== 'off-path' && Math.abs(Date.parse(compaction.time) - Date.parse(time)) < SAME_MOMENT_MS
  for (const { id } of (await store.list()).filter((each) => each.format === format)) {
    for (const { number, length, lastRef } of (await store.compactions(id)).filter(mayBeIt)) {
      const [first] = (await store.compactionOutput(id, number)) ?? []
      if (first && DIALECTS.anthropic.text(first as Fields) === text) return { id, length, lastRef }
    }
  }
  return undefined
}
