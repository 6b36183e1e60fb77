import { stripVTControlCharacters, styleText } from 'node:util'
import type { Compaction } from '../core/compaction/compact-conversation.js'
import type { Receipt, TallyKind } from '../core/compaction/receipt.js'
import { KIND_NAMES } from '../core/compaction/receipt-words.js'
import { figure, plural } from '../core/text/clip.js'
import type { ParsedText } from '../formats/index.js'

export interface Screen {
  isTTY?: boolean
  columns?: number
  hasColors?(): boolean
}

const SKIPPED_SHOWN = 5

/** Conversation text must not drive the terminal. */
export const forTerminal = (text: string): string => stripVTControlCharacters(text).replace(/[^\P{Cc}\n\t]/gu, '')

export function formatSkipped(skipped: ParsedText['skipped']): string {
  const lines = skipped
    .slice(0, SKIPPED_SHOWN)
    .map(({ line, reason }) => `threadkeep: skipped line ${line}: ${reason}\n`)
  if (skipped.length > SKIPPED_SHOWN)
    lines.push(`threadkeep: skipped ${plural(skipped.length - SKIPPED_SHOWN, 'more line')}\n`)
  return lines.join('')
}

export function formatReceipt({ status, receipt }: Compaction, format: string, screen: Screen): string {
  const paint = (colour: 'green' | 'red' | 'dim' | 'bold', text: string) =>
    screen.hasColors?.() ? styleText(colour, text, { validateStream: false }) : text
  const { tokensBefore, tokensAfter, budget, refusal } = receipt
  const lines: string[] = []
  if (status === 'unchanged')
    lines.push(
      `${paint('bold', 'Unchanged')}: ${figure(tokensBefore)} tokens already fit the budget of ${figure(budget)} (${format}).`,
    )
  if (refusal) {
    const { system, unansweredMessage, rulesAndOwedWork } = refusal.space
    lines.push(`${paint('red', 'Refused')}: ${forTerminal(refusal.reason)} The input is returned as it was.`)
    if (system + unansweredMessage + rulesAndOwedWork > 0)
      lines.push(
        `  System messages ${figure(system)}, unanswered message ${figure(unansweredMessage)}, rules and owed work ${figure(rulesAndOwedWork)}.`,
      )
    if (refusal.budgetNeeded) lines.push(`  --budget ${refusal.budgetNeeded} would do.`)
  }
  if (status === 'compacted') {
    const smaller =
      receipt.reduction > 0
        ? `${(Math.floor(receipt.reduction * 1000) / 10).toFixed(1)}% smaller`
        : 'rewritten for your controls'
    lines.push(
      `${paint('bold', 'Compacted')}: ${figure(tokensBefore)} → ${figure(tokensAfter)} tokens, ${smaller} (${format}, budget ${figure(budget)}).`,
    )
    if (screen.isTTY) {
      const width = Math.max(10, Math.min(60, (screen.columns || 80) - 12))
      const filled = Math.max(1, Math.round(width * Math.min(1, tokensAfter / tokensBefore)))
      lines.push(
        `  before  ${'█'.repeat(width)}`,
        `  after   ${paint('green', '█'.repeat(filled))}${paint('dim', '░'.repeat(width - filled))}`,
      )
    }
    lines.push(paint('dim', row('', 'kept', 'shed')), ...tallyRows(receipt))
  }
  if (receipt.overhead > 0)
    lines.push(`  The request's system text and tools add ${figure(receipt.overhead)} tokens, untouched.`)
  const checks = receipt.checks.map(({ name, passed }) =>
    passed ? `${paint('green', '✓')} ${name}` : paint('red', `✗ ${name}`),
  )
  if (checks.length > 0) lines.push(`  ${checks.join(' ')}`)
  return `${screen.isTTY ? '\n' : ''}${lines.join('\n')}\n`
}

const row = (name: string, kept: string, shed: string) => `  ${name.padEnd(18)}${kept.padStart(8)}${shed.padStart(8)}`

const tallyRows = ({ kinds }: Receipt): string[] =>
  Object.entries(kinds)
    .filter(([, { kept, shed }]) => kept + shed > 0)
    .map(([kind, { kept, shed }]) => row(KIND_NAMES[kind as TallyKind], figure(kept), figure(shed)))
