import type { HostFormat } from '../../format-name.js'
import { type Fields, fields, objects, string } from '../../json.js'
import { claudeCodeCompactions } from './claude-code.js'
import { type FindCompactions, gapBetween, number, timeOf } from './native-compaction.js'

const codex: FindCompactions = (records) =>
  records.flatMap((record, after) => {
    if (record.type !== 'compacted') return []
    const { message, replacement_history } = fields(record.payload)
    const kept = objects(replacement_history)
    // A summary in plain text is first recorded as a reply, when the wait is over.
    const start = records.slice(0, after).findLast(({ type, payload }) => {
      const item = fields(payload)
      return (
        item.type === 'task_started' ||
        (type === 'response_item' && item.type !== 'reasoning' && item.role !== 'assistant')
      )
    })
    const usage = records.slice(0, after).findLast(({ payload }) => fields(fields(payload).info).last_token_usage)
    return {
      after,
      time: timeOf(record),
      wait: gapBetween(start, record),
      tokensBefore: number(fields(fields(fields(usage?.payload).info).last_token_usage).total_tokens),
      summary: string(message) ?? '',
      isEncrypted: !message,
      kept: kept.map(({ content }) => content),
    }
  })

/** It records neither the trigger nor the start, so the wait cannot be told from the user's absence. */
const pi: FindCompactions = (records) =>
  records.flatMap((record, after) => {
    if (record.type !== 'compaction') return []
    const { firstKeptEntryId, firstKeptEntryIndex } = record
    const first =
      number(firstKeptEntryIndex) ?? records.findIndex(({ id }) => id !== undefined && id === firstKeptEntryId)
    return {
      after,
      time: timeOf(record),
      tokensBefore: number(record.tokensBefore),
      summary: string(record.summary) ?? '',
      kept: first < 0 ? [] : records.slice(first, after).map(({ message }) => fields(message).content),
    }
  })

/** Its records are the session's messages. */
const openCode: FindCompactions = (records) =>
  records.flatMap(({ info, parts }, at) => {
    const { summary, time, error } = fields(info)
    const asked = objects(records[at - 1]?.parts).find(({ type }) => type === 'compaction')
    if (summary !== true || error || !asked) return []
    const [created, completed] = [number(fields(time).created), number(fields(time).completed)]
    const first = records.findIndex((each) => asked.tail_start_id && fields(each.info).id === asked.tail_start_id)
    const texts = objects(parts).filter(({ type }) => type === 'text')
    return {
      after: at - 1,
      time: completed ?? created,
      trigger: asked.auto === true ? 'auto' : 'manual',
      wait: created && completed ? { ms: completed - created, isEstimate: false } : undefined,
      summary: texts.map(({ text }) => string(text)).join('\n'),
      kept: first < 0 ? [] : records.slice(first, at - 1).map((each) => each.parts),
    }
  })

/** Gemini CLI's transcript does not say what a compression kept. */
export const NATIVE_COMPACTIONS: Partial<Record<HostFormat, FindCompactions>> = {
  'claude-code': claudeCodeCompactions,
  codex,
  pi,
  opencode: openCode,
}

/** A transcript without any of these has had no compaction, and need not be parsed. */
export const COMPACTION_MARKS = ['"compact_boundary"', '"compacted"', '"compaction"']

/** OpenCode's one document as a header and a record for each message, so that it can be cut like the others. */
export const asRecords = (format: HostFormat, records: readonly Fields[]): Fields[] =>
  records.flatMap((record) =>
    format === 'opencode' && record.messages ? [{ ...record, messages: [] }, ...objects(record.messages)] : [record],
  )
