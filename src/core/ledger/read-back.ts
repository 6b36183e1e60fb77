import type { BriefingEntry } from '../conversation/entry.js'
import { redact } from '../secrets/redact.js'
import { type Excerpt, parseBriefing } from '../text/briefing-lines.js'
import { oneLine } from '../text/clip.js'
import { pathsIn } from '../text/path-list.js'
import { TOPICS, type Topic } from '../work/facts.js'
import { type Change, GIT_WORDS, resolvePath } from '../work/files.js'
import { type Outcome, stepOf } from '../work/step.js'
import type { Fold } from './fold.js'
import type { Statement } from './moment.js'
import { statementOf } from './statement.js'

/** How a briefing marks a rule that is one whatever its wording. */
export const BY_HAND = 'standing'

/** How much was left out for want of room, and where the rules and open requests were said. */
export interface Archived {
  rules: number
  requests: number
  systemMessages: number
  refs: number[]
}

/** How a briefing words each outcome. */
export const OUTCOME_WORDS: Record<Outcome, string> = {
  ok: 'ok',
  failed: 'failed',
  rejected: 'user rejected it; never ran',
  running: 'in the background',
  none: 'no result',
}

/**
 * Takes an earlier briefing in as the events that it quotes. The human's words are judged afresh; everything else is
 * evidence that later entries override. No approval is ever read back as granted.
 */
export function readBack(fold: Fold, { text, message }: BriefingEntry): void {
  const { lastRef, excerpts } = parseBriefing(text.toWellFormed())
  for (const each of excerpts) each.text = redact(each.label === 'Pin' ? each.text : each.text.replace(/: …$/, ':'))
  const folder = excerpts.find(({ label }) => label === 'Folder')
  if (folder) fold.work.notePlace({ folder: folder.text }, folder.ref)
  const archived = excerpts.find(({ label }) => label === 'Archived')
  if (archived) {
    const [rules = 0, requests = 0, systemMessages = 0] = numbersIn(archived.state?.replace(/,(?=\d)/g, ''))
    fold.archivedEarlier = {
      rules,
      requests,
      systemMessages,
      refs: [...new Set([archived.ref, ...numbersIn(archived.text)])].filter(Boolean),
    }
  }
  // One message may be quoted in two sections.
  const byRef = new Map<number, Excerpt[]>()
  for (const excerpt of excerpts) {
    const group = byRef.get(excerpt.ref) ?? []
    group.push(excerpt)
    byRef.set(excerpt.ref, group)
  }
  for (const [ref, group] of [...byRef].sort(([a], [b]) => a - b)) {
    restoreStatement(fold, group, ref, message)
    for (const excerpt of group) restore(fold, excerpt, message)
  }
  fold.lastRef = Math.max(fold.lastRef, lastRef)
}

const numbersIn = (text = '') => (text.match(/\d{1,12}/g) ?? []).map(Number)

function restoreStatement({ dialogue, rules }: Fold, group: Excerpt[], ref: number, message: number): void {
  const quotes = group.filter(({ label, state }) => label === 'User' && state !== BY_HAND)
  if (quotes.length === 0) return
  const has = (state: string) => quotes.some((quote) => quote.state === state)
  const question = group.find(({ label }) => label === 'Asked')?.text
  // Blank lines keep two quoted lines from being taken for one that was wrapped.
  const text = quotes.flatMap((quote) => quote.text.split('\n')).join('\n\n')
  const channel = has('chose') ? 'answer' : has('rejecting') ? 'feedback' : 'prompt'
  const statement: Statement = {
    ...statementOf({ kind: 'human', text, question, channel, message }, ref),
    decides: has('chose') || has('decided') || (has('open') && question !== undefined),
    cancelled: has('cancelled'),
    attachments: Number.parseInt(group.find(({ label }) => label === 'Attached')?.text ?? '', 10) || 0,
  }
  // The reply that closed the turn before may have been shed.
  const last = dialogue.moments.at(-1)
  const startsTurn = channel === 'prompt' && !dialogue.open.length
  if (last && startsTurn && last.ref !== dialogue.turnEnds.at(-1)) dialogue.turnEnds.push(last.ref)
  dialogue.add(statement)
  if (has('open')) dialogue.open = [...dialogue.open, statement]
  rules.add(statement)
}

function restore(
  { dialogue, work, pins, rules }: Fold,
  { ref, label, state, text, data }: Excerpt,
  message: number,
): void {
  const stepFor = (name: string, input: Record<string, unknown>) => ({
    ...stepOf({ kind: 'call', id: '', name, input, message }, ref, {}, work.folder),
    outcome: 'ok' as Outcome,
  })
  if (label === 'Agent' || label === 'Summary') {
    const role = label === 'Summary' ? 'summary' : state?.startsWith('working') ? 'working' : 'reply'
    dialogue.add({ kind: 'remark', ref, message, text, role, cutOff: true })
  } else if (label === 'User' && state === BY_HAND) {
    rules.addByHand(oneLine(text), ref)
  } else if (label === 'Call') {
    const outcome =
      (Object.keys(OUTCOME_WORDS) as Outcome[]).find((each) => state?.startsWith(OUTCOME_WORDS[each])) ?? 'none'
    const [verb = ''] = text.split(/[ :]/, 1)
    const step =
      verb === '$' ? stepFor('shell', { command: text.slice(2) }) : stepFor(verb === 'search' ? 'grep' : verb, {})
    dialogue.add({
      ...step,
      outcome,
      output: data.join('\n'),
      description: text,
      byHuman: state?.endsWith('run by the user') === true,
    })
  } else if (label === 'Read') {
    for (const { path } of pathsIn(text)) work.remembered.push(stepFor('read', { path }))
  } else if (label === 'Names') {
    work.remembered.push({ ...stepFor('grep', {}), description: text })
  } else if (label === 'Changed') {
    const git = (['committed', 'clean', 'stashed'] as const).find((each) => state === GIT_WORDS[each]) ?? 'changed'
    for (const { path: name, note = '' } of pathsIn(text)) {
      const path = resolvePath(name, work.folder)
      const change = (/^(?:written|deleted)\b/.exec(note)?.[0] ?? 'edited') as Change
      work.files.set(path, { path, change, git, ref, steps: [], note })
    }
    work.usesGit ||= state?.includes('commit') === true
  } else if (label === 'Approval' && state === 'waiting') {
    dialogue.waiting = { text: oneLine(text), state: 'waiting', refs: [ref] }
  } else if (label === 'Pin') {
    pins.push({
      text: text.replace(/^> ?/gm, ''),
      ref,
      message,
      origin: state === undefined ? 'human' : state.startsWith('tool') ? 'tool' : 'agent',
    })
  } else if (label === 'Plan') {
    const [subject = '', ...lines] = text.split('\n')
    work.facts.set({ topic: label, subject, state, lines, ref })
  } else if (TOPICS.includes(label as Topic)) {
    work.facts.set({
      topic: label as Topic,
      subject: label === 'Job' || label === 'Todo' ? oneLine(text) : text,
      state: label === 'Todo' ? state?.split(';')[0] : state,
      lines: data.map(redact),
      ref,
    })
  }
}
