import { archivedInWords } from '../../src/core/compaction/receipt-words.js'
import { RefLinks } from '../conversation/ref-link.js'
import { useScope } from '../conversation/scope.js'
import { capitalised, clock, plural } from '../lib/format.js'
import { Icon } from '../parts/icon.js'
import { Inline } from '../parts/prose.js'

interface Alert {
  title: string
  text: string
  refs: readonly number[]
  isSevere?: boolean
}

/** All that the operator should look at now. */
export function useAlerts(): Alert[] {
  const { state, summaries, row, isSummaryOutdated } = useScope().view
  const { question, refs } = state.confidence
  const archived = summaries.find(({ state }) => state === 'in-use')?.receipt.archived
  const { failures = 0, retryAt } = row.channel ?? {}
  const alerts: (Alert | undefined | false)[] = [
    ...state.flags.map(({ kind, severity, ...flag }) => ({
      ...flag,
      title: capitalised(kind),
      isSevere: severity === 'high',
    })),
    question !== undefined && { title: 'Low confidence', text: question, refs },
    isSummaryOutdated && {
      title: 'Not applied yet',
      text: 'The summary in use is older than your last correction. The next compaction writes it anew.',
      refs: [],
    },
    archived && {
      title: 'Archived',
      text: `For want of room, the summary in use leaves out ${archivedInWords(archived)}. Lift or drop what is over, and pin what must stay.`,
      refs: archived.refs,
    },
    failures > 0 &&
      retryAt !== undefined && {
        title: 'Auto-compaction is failing',
        text: `It failed ${plural(failures, 'time')} in a row, and waits until ${clock(retryAt)}. The preview may show why.`,
        refs: [],
        isSevere: true,
      },
  ]
  return alerts.flatMap((alert) => alert || [])
}

export function Flags() {
  const alerts = useAlerts()
  if (alerts.length === 0) return null
  return (
    <ul class="flags" aria-label="Flags">
      {alerts.map(({ title, text, refs, isSevere }) => (
        <li key={`${title} ${text}`} class={`callout ${isSevere ? 'bad' : 'warn'}`}>
          <Icon name="alert" />
          <span>
            <b>{title}.</b> <Inline text={text} /> <RefLinks refs={refs} />
          </span>
        </li>
      ))}
    </ul>
  )
}
