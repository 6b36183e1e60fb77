import type { ObserverCost } from '../ledger/observation.js'
import { plain } from './markdown.js'
import type { LiveItem, LiveState } from './state-types.js'

const TEXT_LENGTH = 240

const idOf = ({ id }: { id: string }) => `\`${id}\``

export const itemLine = (item: LiveItem, length = TEXT_LENGTH): string =>
  `${item.origin === 'observer' ? '**Observer:** ' : ''}${plain(item.text, length)} ${idOf(item)}`

const NOTE_LABELS: Record<string, string> = { goal: 'Still to do', promise: 'Promised', lift: 'Rule in doubt' }
const capitalised = (word: string) => word.charAt(0).toUpperCase() + word.slice(1)

export const noteLine = (item: LiveItem): string =>
  `**${NOTE_LABELS[item.kind] ?? capitalised(item.kind)}:** ${plain(item.text, 400)} ${idOf(item)}`

export const costText = ({ share, dollars }: ObserverCost): string =>
  `${dollars === undefined ? '' : `$${dollars.toFixed(2)}, `}${share.toFixed(2)} of the conversation's own`

export const ruleLine = (item: LiveItem): string => `${item.kind === 'pin' ? '**Pinned:** ' : ''}${itemLine(item, 400)}`

export function goalLine(item: LiveItem): string {
  const labels: Record<string, string> = {
    request: 'Asked',
    approval: 'Waiting for you',
    job: 'Running',
    failure: 'Failing',
    todo: item.state === 'pending' ? 'To do' : 'In progress',
  }
  const text = item.kind === 'failure' ? item.text.split('\n', 2).join(' → ') : item.text
  return `**${labels[item.kind]}:** ${itemLine({ ...item, text }, 160)}`
}

export const reasonedLine = (item: LiveItem, length = 140): string =>
  `${itemLine(item, length)}${item.reason ? `\n  - ${plain(item.reason, 160)}` : ''}`

export const decisionLine = (item: LiveItem): string =>
  (item.origin === 'observer' ? '' : `**${item.origin === 'human' ? 'You' : 'Agent'}:** `) + reasonedLine(item, 280)

export const deliveryLine = ({ kind, text, state }: LiveState['deliveries'][number]): string =>
  `**${kind === 'commit' ? 'Commit' : 'PR'}:** ${plain(text, 110)}${state ? ` (${plain(state)})` : ''}`

/** The end of a path tells most, and a sidebar is narrow. */
export function fileLine(item: LiveItem): string {
  const parts = item.text.split('/')
  const text = parts.length > 3 && item.text.length > 48 ? `…/${parts.slice(-2).join('/')}` : item.text
  return `${plain(text, 100)} (${item.state}) ${idOf(item)}`
}

export function threadLine(thread: LiveState['threads'][number]): string {
  const files = thread.files.length > 0 ? `\n  - ${plain(thread.files.join(', '))}` : ''
  const fork = thread.suggestFork ? `\n  - It has grown its own work: \`threadkeep fork ${thread.id}\`` : ''
  return `**${capitalised(thread.status)}:** ${plain(thread.name)} ${idOf(thread)}${files}${fork}`
}
