import { groupByTopic } from '../signals/threads/same-topic.js'
import { plural } from '../text/clip.js'
import type { ConversationDay, Exchange } from './day.js'
import { decisionLine, deliveryLine, goalLine, itemLine } from './item-lines.js'
import { bullets, type Clock, page, plain, section, utcClock, withinDay } from './markdown.js'
import { trustLine } from './trust-log.js'

const MOST = { exchanges: 8, deliveries: 12, items: 8 }

/** DAILY-SYNTHESIS.md. `date` is `YYYY-MM-DD`. */
export function renderDaily(date: string, days: readonly ConversationDay[], clock: Clock = utcClock): string {
  const projects = new Map<string | undefined, ConversationDay[]>()
  for (const day of days) projects.set(day.folder, [...(projects.get(day.folder) ?? []), day])
  const inProjects = [...projects.keys()].filter(Boolean).length
  return page([
    `# Daily Synthesis: ${date}`,
    days.length === 0
      ? 'No conversation was active on this day.'
      : `${plural(days.length, 'conversation')}${inProjects > 0 ? `, ${plural(inProjects, 'project')}` : ''}.`,
    ...section(
      'Shared Threads',
      bullets(sharedThreads(days), MOST.items, (line) => line),
    ),
    ...[...projects].flatMap(([folder, its]) => [
      `## ${plain(folder ?? 'No project')}`,
      ...its.flatMap((day) => conversationBlocks(day, withinDay(date, clock))),
    ]),
  ])
}

function sharedThreads(days: readonly ConversationDay[]): string[] {
  const threads = days.flatMap(({ id, threads }) => threads.map(({ name }) => ({ name, conversation: id })))
  return groupByTopic(threads).flatMap((group) => {
    const conversations = [...new Set(group.map(({ conversation }) => plain(conversation)))]
    return conversations.length > 1 ? `${plain(group[0]?.name ?? '')} (in ${conversations.join(', ')})` : []
  })
}

function conversationBlocks(day: ConversationDay, clock: Clock): string[] {
  const list = <Item>(heading: string, items: Item[], line: (item: Item) => string, most = MOST.items) =>
    section(heading, bullets(items.slice(-most), most, line, { omitted: Math.max(0, items.length - most) }), 4)
  // The first request says what the rest are about.
  const work = (exchange: Exchange) =>
    exchange === day.exchanges[0] ? Number.MAX_VALUE : 5 * exchange.filesChanged + exchange.steps
  const largest = day.exchanges.toSorted((a, b) => work(b) - work(a)).slice(0, MOST.exchanges)
  const asked = bullets(
    day.exchanges.filter((exchange) => largest.includes(exchange)),
    MOST.exchanges,
    (exchange) => exchangeLine(exchange, clock),
    { omitted: day.exchanges.length - largest.length, noun: 'lesser request' },
  )
  return [
    `### ${plain(day.title ?? day.threads[0]?.name ?? 'Untitled', 80)}`,
    `Conversation ${plain(day.id)}`,
    ...section('Asked and Done', asked, 4),
    ...list('Commits and Pull Requests', day.deliveries, deliveryLine, MOST.deliveries),
    ...list('Decisions', day.decisions, decisionLine),
    ...list('Insights', day.insights, (item) => itemLine(item, 320)),
    ...section('Still Open', bullets(day.open, MOST.items, goalLine), 4),
    ...list('Trust Errors', day.trustErrors, (error) => trustLine(error, clock, 200)),
  ]
}

function exchangeLine({ time, asked, carriedOver, outcome, filesChanged }: Exchange, clock: Clock): string {
  const when = carriedOver ? '**Carried over:** ' : time ? `**${clock(time)}** ` : ''
  const changed = filesChanged > 0 ? ` (${plural(filesChanged, 'file')} changed)` : ''
  return `${when}${plain(asked)}${changed}${outcome ? `\n  - ${plain(outcome, 200)}` : ''}`
}
