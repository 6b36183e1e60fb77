import { homedir } from 'node:os'
import { sep } from 'node:path'
import { styleText } from 'node:util'
import { clip, figure, oneLine, plural } from '../core/text/clip.js'
import type { Audit } from '../service/audit/audit.js'
import type { AuditedCompaction, AuditedItem } from '../service/audit/audit-records.js'
import { type Tally, totalsOf } from '../service/audit/totals.js'
import { localClock } from '../service/clock.js'
import { columns } from './print.js'
import { forTerminal, type Screen } from './receipt.js'

type Paint = (colour: 'red' | 'green' | 'dim' | 'bold', text: string) => string

const SHOWN = { compactions: 8, items: 4, length: 200 }
const NOUNS = { rule: 'rule', request: 'open request' }

function duration(ms: number): string {
  if (ms < 1000) return `${Math.round(ms)} ms`
  if (ms < 10_000) return `${(ms / 1000).toFixed(1)} s`
  if (ms < 300_000) return `${Math.round(ms / 1000)} s`
  const minutes = Math.round(ms / 60_000)
  return minutes < 120 ? `${minutes} min` : `${Math.floor(minutes / 60)} h ${minutes % 60} min`
}

const safe = (text: string) => forTerminal(oneLine(text))
const isMissing = ({ native }: AuditedItem) => native === 'missing'

function shortPath(path: string): string {
  if (path.startsWith(process.cwd() + sep)) return path.slice(process.cwd().length + 1)
  return path.startsWith(homedir() + sep) ? `~${path.slice(homedir().length)}` : path
}

function verdict({ items }: AuditedCompaction): string {
  const parts = (['rule', 'request'] as const).flatMap((kind) => {
    const own = items.filter((item) => item.kind === kind)
    return own.length === 0 ? [] : { missing: own.filter(isMissing).length, all: plural(own.length, NOUNS[kind]) }
  })
  if (parts.length === 0) return 'No rule or open request was found before it.'
  const lost = parts.filter(({ missing }) => missing > 0)
  if (lost.length > 0) return `No longer there: ${lost.map(({ missing, all }) => `${missing} of ${all}`).join(', ')}.`
  const unreadable = items.filter(({ native }) => native === 'unreadable').length
  const checked = parts.map(({ all }) => all).join(' and ')
  return unreadable > 0
    ? `Of ${checked}, ${unreadable} cannot be checked: the summary is encrypted.`
    : `Still there: ${checked}.`
}

function compactionLines(compaction: AuditedCompaction, paint: Paint, isFull: boolean): string[] {
  const { source, host, time, trigger, wait, tokensBefore, items, threadkeep } = compaction
  const facts = [host, trigger, tokensBefore && `at ${figure(tokensBefore)} tokens`].filter(Boolean).join(', ')
  const missing = items.filter(isMissing)
  const shown = isFull ? missing : missing.slice(-SHOWN.items)
  const kept = items.filter((item) => item.threadkeep === 'verbatim').length
  const keeps = items.length === 0 ? '' : `, with ${kept} of ${items.length} word for word`
  return [
    `${paint('bold', localClock(time ?? ''))}  ${facts}  ${paint('dim', safe(shortPath(source)))}`,
    `  ${wait ? `You waited ${wait.isEstimate ? 'about ' : ''}${duration(wait.ms)}.` : 'The wait is not recorded.'} ${verdict(compaction)}`,
    ...shown.map(
      ({ kind, text }) => `    ${paint('red', `${kind}:`)} ${clip(safe(text), isFull ? Infinity : SHOWN.length)}`,
    ),
    ...(missing.length > shown.length ? [`    and ${missing.length - shown.length} more`] : []),
    threadkeep.refusal
      ? `  Threadkeep would have left it to the host. ${safe(threadkeep.refusal)}`
      : `  ${paint('green', 'Threadkeep:')} ${figure(threadkeep.tokens)} tokens in ${duration(threadkeep.ms)}${keeps}.`,
    '',
  ]
}

function totalLines({ compactions, files }: Audit, paint: Paint): string[] {
  const { waits, threadkeepMedianMs, rules, requests } = totalsOf(compactions)
  const cells = (tally: Tally) => [tally.verbatim, tally.partly, tally.missing, tally.unreadable].map(figure)
  const rows = Object.entries({ Rules: rules, 'Open requests': requests }).flatMap(
    ([name, { count, native, threadkeep }]) =>
      count === 0
        ? []
        : [
            [name, 'your agent', ...cells(native)],
            ['', 'Threadkeep', ...cells(threadkeep)],
          ],
  )
  const width = rules.native.unreadable + requests.native.unreadable > 0 ? 6 : 5
  const table = [['', '', 'word for word', 'in part', 'missing', 'encrypted'], ...rows].map((row) =>
    row.slice(0, width),
  )
  const over = waits.count < compactions.length ? ` over the ${waits.count} that record it` : ''
  const median = waits.count > 1 ? `, a median of ${duration(waits.medianMs)}` : ''
  const waited = ` You waited ${waits.estimated > 0 ? 'about ' : ''}${duration(waits.totalMs)}${over}${median}.`
  return [
    paint(
      'bold',
      `${plural(compactions.length, 'compaction')} in ${plural(files, 'file')}.${waits.count > 0 ? waited : ''}`,
    ),
    `Compacting the same just now took Threadkeep ${compactions.length > 1 ? 'a median of ' : ''}${duration(threadkeepMedianMs)}.`,
    ...(rows.length > 0 ? ['', ...columns(table).map((line) => `  ${line}`)] : []),
    '',
    'This matches words, not meaning: a rule may survive in other words, or appear and be twisted.',
    "Both rows count only what Threadkeep's own classifier found. It misses some rules, and takes some remarks for rules.",
  ]
}

/** The totals come last, where a terminal leaves them in view. */
export function auditReport(audit: Audit, screen: Screen, isFull = false): string[] {
  const paint: Paint = (colour, text) =>
    screen.hasColors?.() ? styleText(colour, text, { validateStream: false }) : text
  const { compactions, files, byThreadkeep } = audit
  const ours = byThreadkeep > 0 ? [`Not counted: ${plural(byThreadkeep, 'compaction')} that Threadkeep made.`] : []
  if (files === 0) return ['No transcript was found. Name a file or a folder: threadkeep audit PATH']
  if (compactions.length === 0)
    return [`No compaction by Claude Code, Codex, OpenCode or pi was found in ${plural(files, 'file')}.`, ...ours]
  const shown = isFull ? compactions : compactions.slice(-SHOWN.compactions)
  return [
    ...shown.flatMap((compaction) => compactionLines(compaction, paint, isFull)),
    ...(shown.length < compactions.length
      ? [paint('dim', `These are the latest ${shown.length}; --all lists every one.`), '']
      : []),
    ...totalLines(audit, paint),
    ...ours,
  ]
}
