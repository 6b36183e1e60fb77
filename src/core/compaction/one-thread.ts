import type { Control } from '../conversation/control.js'
import type { Conversation } from '../conversation/conversation.js'
import { InputError } from '../input-error.js'
import { type Fold, foldLog, isNumbered } from '../ledger/fold.js'
import { isOwed, type LedgerItem, ledgerOf } from '../ledger/ledger.js'
import { covers, type Thread, threadsOf } from '../signals/threads.js'
import { isWish } from '../speech/classify.js'
import type { Settings } from './compact-conversation.js'

const stillHolding = (fold: Fold): LedgerItem[] =>
  ledgerOf(fold, fold.dialogue.standing()).items.filter((item) => item.state === 'active' || isOwed(item))

const keyOf = ({ kind, text }: LedgerItem) => `${kind} ${text}`

/**
 * One thread's part of a conversation. What happened in the others still counts: their rules and pins are carried
 * over, and what they lifted, finished or fixed is not shown as holding.
 */
export function oneThread(
  conversation: Conversation,
  { tools, controls = [] }: Pick<Settings, 'tools' | 'controls'>,
  threadId: string,
): { conversation: Conversation; controls: Control[]; thread: Thread } {
  const whole = foldLog(conversation.entries, tools, controls)
  const threads = threadsOf(whole)
  const thread = threads.find(({ id }) => id === threadId || id === `thread-${threadId}`)
  if (!thread)
    throw new InputError(`There is no thread "${threadId}". There are: ${threads.map(({ id }) => id).join(', ')}.`)

  let ref = 0
  const entries = conversation.entries.flatMap((entry) => {
    if (!isNumbered(entry))
      return entry.kind === 'place' || entry.kind === 'briefing' || covers(thread, ref) ? entry : []
    ref = entry.ref ?? ref + 1
    return covers(thread, ref) ? { ...entry, ref } : []
  })
  const own = stillHolding(foldLog(entries, tools, controls))
  const holding = stillHolding(whole)
  const [inThread, inWhole] = [new Set(own.map(keyOf)), new Set(holding.map(keyOf))]
  const afterRef = whole.lastRef
  const ended = own
    .filter((item) => !inWhole.has(keyOf(item)))
    .map((item): Control => ({ action: 'drop', item, afterRef }))
  const carried = holding
    .filter((item) => (item.kind === 'rule' || item.kind === 'pin') && !inThread.has(keyOf(item)))
    .map(
      ({ kind, text, origin, refs: [ref] }): Control =>
        kind === 'pin' ? { action: 'pin', text, origin, ref, afterRef } : { action: 'add-rule', text, ref, afterRef },
    )
  return {
    conversation: { ...conversation, entries },
    controls: [...controls, ...ended, ...carried, ...wishesOutside(whole, thread)],
    thread,
  }
}

const MOST_WISHES = 20

/** What may be a rule, though the ledger is not sure of it. A whole briefing would have kept it too. */
function wishesOutside({ dialogue, rules, steering, lastRef }: Fold, thread: Thread): Control[] {
  const known = new Set(rules.all.flatMap(({ passage, endedBy }) => [passage.text, endedBy?.passage.text]))
  const wishes = dialogue.moments.flatMap((moment) =>
    moment.kind !== 'statement' || covers(thread, moment.ref)
      ? []
      : moment.passages
          .filter(({ text, reading, pasted }) => !pasted && isWish(text, reading))
          .filter(({ text }) => !known.has(text) && !steering.isDropped(text))
          .map(({ text }): Control => ({ action: 'add-rule', text, isWish: true, ref: moment.ref, afterRef: lastRef })),
  )
  return wishes.slice(-MOST_WISHES)
}
