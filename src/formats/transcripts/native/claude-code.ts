import { anthropicParts } from '../../dialects/anthropic-blocks.js'
import { partsText } from '../../dialects/part.js'
import { type Fields, fields, list } from '../../json.js'
import { type FindCompactions, gapBetween, number, timeOf } from './native-compaction.js'

const textOf = (record: Fields) => partsText(anthropicParts(fields(record.message).content))

/** What the user types during the wait is only enqueued. */
const startsWait = ({ type, operation }: Fields) => type === 'user' || type === 'assistant' || operation === 'dequeue'

export const claudeCodeCompactions: FindCompactions = (records) =>
  records.flatMap((record, after) => {
    if (record.subtype !== 'compact_boundary' || record.isSidechain === true) return []
    const { trigger, durationMs, preTokens, preservedMessages, preservedSegment } = fields(record.compactMetadata)
    const before = records.slice(0, after)
    const end = records.findIndex((later, at) => at > after && later.type === 'assistant' && !later.copyOf)
    const following = records.slice(after + 1, end < 0 ? undefined : end)
    const summary = following.find((each) => each.isCompactSummary === true || each.rowSource === 'hook')
    if (!summary) return []
    // The command is written after the summary, with the time at which it was typed.
    const command = following.find((each) => textOf(each).includes('<command-name>/compact<'))
    const ms = number(durationMs)
    return {
      after,
      time: timeOf(record),
      trigger: trigger === 'manual' ? 'manual' : 'auto',
      wait: ms
        ? { ms, isEstimate: false }
        : gapBetween(trigger === 'manual' ? command : before.findLast(startsWait), record),
      tokensBefore: number(preTokens),
      summary: textOf(summary),
      kept: [
        ...preserved(before, preservedMessages, preservedSegment),
        ...following.filter((each) => each !== summary),
      ].map(({ message, attachment }) => [fields(message).content, attachment]),
    }
  })

/** Messages that stay as they were are named, and not written again. */
function preserved(before: readonly Fields[], messages: unknown, segment: unknown): Fields[] {
  const uuids = new Set(list(fields(messages).uuids))
  if (uuids.size > 0) return before.filter(({ uuid }) => uuids.has(uuid))
  const { headUuid } = fields(segment)
  const head = headUuid === undefined ? -1 : before.findIndex(({ uuid }) => uuid === headUuid)
  return head < 0 ? [] : before.slice(head)
}
