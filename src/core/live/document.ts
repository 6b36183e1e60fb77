import { figure, plural } from '../text/clip.js'
import {
  costText,
  decisionLine,
  deliveryLine,
  fileLine,
  goalLine,
  itemLine,
  noteLine,
  reasonedLine,
  ruleLine,
  threadLine,
} from './item-lines.js'
import { bullets, type Clock, page, plain, references, section, utcClock, withinDay } from './markdown.js'
import type { Listing, LiveItem, LiveState } from './state-types.js'
import { trustLevel, trustLine } from './trust-log.js'

const MOST = {
  flags: 5,
  rules: 15,
  goals: 10,
  topics: 3,
  names: 5,
  branches: 6,
  findings: 5,
  errors: 5,
  files: 6,
  deliveries: 3,
}

const newestFirst = ({ items, omitted }: Listing, most: number, line: (item: LiveItem) => string, noun?: string) =>
  bullets(items.toReversed(), most, (item) => line(item), { omitted, noun })

/** LIVE-COMPRESSION.md. An empty section is left out. */
export function renderDocument(state: LiveState, clock: Clock = utcClock): string {
  const { confidence, trust, updated } = state
  const shortClock = updated ? withinDay(clock(updated).slice(0, 10), clock) : clock
  const errors = trust.errors.toReversed().sort((a, b) => Number(b.status === 'open') - Number(a.status === 'open'))
  const delivered = (kind: string) =>
    bullets(state.deliveries.filter((each) => each.kind === kind).reverse(), MOST.deliveries, deliveryLine, {
      noun: kind,
    })
  return page([
    `# Live Compression: ${plain(state.id)}`,
    [
      ...(state.title ? [`**Title:** ${plain(state.title, 80)}`] : []),
      `**Updated:** ${updated ? `${clock(updated)}, ` : ''}entry ${state.lastRef}`,
      `**Compression confidence:** ${confidence.score.toFixed(2)}`,
    ].join('  \n'),
    ...(confidence.question ? [`> **Question for you:** ${plain(confidence.question)}`] : []),
    ...section(
      'Flags',
      bullets(
        state.flags,
        MOST.flags,
        ({ kind, severity, text, refs }) =>
          `**${kind}, ${severity}:** ${plain(text, kind === 'rule in doubt' || kind === 'disagreement' ? 600 : 280)}${references(refs)}`,
      ),
    ),
    ...section('Current Focus', focusLines(state)),
    ...section('Rules', newestFirst(state.rules, MOST.rules, ruleLine)),
    ...section('Open Goals', goalLines(state)),
    ...section("Observer's Notes", observerLines(state)),
    ...section('Gravity Wells', wellTable(state, shortClock)),
    ...section('Thread Map', threadMap(state)),
    ...section(
      'Key Insights',
      newestFirst(
        state.insights,
        MOST.findings,
        (item) => `${item.time ? `**${shortClock(item.time)}** ` : ''}${itemLine(item, 320)}`,
      ),
    ),
    ...section('Decisions Made', newestFirst(state.decisions, MOST.findings, decisionLine)),
    ...section('Paths Not Taken', newestFirst(state.rejected, MOST.findings, reasonedLine)),
    ...section('Trust Log', [
      trustLevel(trust),
      ...(errors.length > 0 ? [''] : []),
      ...bullets(errors, MOST.errors, (error) => trustLine(error, shortClock, 200)),
    ]),
    ...section('Artifacts Created', [
      ...delivered('pull request'),
      ...delivered('commit'),
      ...newestFirst(state.artifacts, MOST.files, fileLine, 'file'),
    ]),
    ...section('Formulas', newestFirst(state.formulas, MOST.findings, itemLine)),
    ...section('User Corrections', newestFirst(state.corrections, MOST.findings, itemLine)),
    ...section('Resurrection Seed', [
      state.seed
        .split('\n')
        .map((line) => `> ${plain(line)}`)
        .join('  \n'),
    ]),
  ])
}

function focusLines({ focus, threads }: LiveState): string[] {
  const thread = threads.length > 1 ? threads.find(({ id }) => id === focus.thread) : undefined
  const fields = {
    'Focus on': focus.redirect?.on,
    'Not on': focus.redirect?.not,
    Thread: thread?.name,
    'In reply to': focus.answers,
    [focus.request?.state === 'cancelled' ? 'You (cancelled)' : 'You']: focus.request?.text,
    [focus.request?.state === 'answered' ? 'Agent replied' : 'Agent said']: focus.agentSaid,
    'Last call': focus.lastCall,
    'Next move': focus.request && (focus.turn === 'agent' ? "the agent's" : 'yours'),
  }
  return Object.entries(fields).flatMap(([label, text]) => (text ? `- **${label}:** ${plain(text, 240)}` : []))
}

function goalLines({ goals }: LiveState): string[] {
  const fresh = goals.items.filter(({ idleTurns }) => idleTurns === undefined)
  const idle = goals.items.filter(({ idleTurns }) => idleTurns !== undefined)
  const counts = ['todo', 'failure', 'job'].flatMap((kind) => {
    const count = idle.filter((goal) => goal.kind === kind).length
    return count === 0 ? [] : plural(count, kind)
  })
  const note = counts.length === 0 ? [] : [`- *Untouched for some turns, and perhaps over: ${counts.join(', ')}*`]
  return [...bullets(fresh, MOST.goals, goalLine), ...note]
}

function observerLines({ observer }: LiveState): string[] {
  if (!observer) return []
  const { account, notes, readTo, cost } = observer
  const lines = newestFirst(notes, MOST.goals, noteLine)
  return [
    `*Written by a model, which has read to entry ${readTo}.${cost ? ` Cost: ${plain(costText(cost))}.` : ''}*`,
    ...(account ? ['', `**Where the work stands:** ${plain(account.text)} \`${account.id}\``] : []),
    ...(lines.length > 0 ? ['', ...lines] : []),
  ]
}

function wellTable({ wells, threads }: LiveState, clock: Clock): string[] {
  const topics = wells.filter(({ kind }) => kind === 'topic')
  const names = wells.filter(({ kind }) => kind !== 'topic')
  // A lone topic always has all the attention.
  const shownTopics = threads.length > 1 || names.length === 0 ? topics : []
  const shown = [...shownTopics.slice(0, MOST.topics), ...names.slice(0, MOST.names)]
  const more = shownTopics.length + names.length - shown.length
  if (shown.length === 0) return []
  return [
    '| Well | Strength | Last touched |',
    '| --- | --- | --- |',
    ...shown.map(
      ({ name, kind, strength, time, ref }) =>
        `| ${kind === 'topic' ? '**Topic:** ' : ''}${plain(name, 44)} | ${strength.toFixed(2)} | ${time ? clock(time) : `entry ${ref}`} |`,
    ),
    ...(more > 0 ? ['', `*and ${figure(more)} weaker*`] : []),
  ]
}

function threadMap({ threads }: LiveState): string[] {
  const order = ['main', 'active', 'parked', 'resolved']
  const sorted = threads.toSorted((a, b) => order.indexOf(a.status) - order.indexOf(b.status) || b.lastRef - a.lastRef)
  return bullets(sorted, 1 + MOST.branches, threadLine)
}
