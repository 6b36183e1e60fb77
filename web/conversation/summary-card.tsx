import { useState } from 'preact/hooks'
import type { CompactionRecord } from '../../src/store/store.js'
import { plural } from '../lib/format.js'
import { useResource } from '../lib/use-resource.js'
import { Icon } from '../parts/icon.js'
import { Empty, Loaded } from '../parts/states.js'
import { Tabs } from '../parts/tabs.js'
import { Clock } from '../parts/time.js'
import { Briefing } from './briefing.js'
import { LogPage, PAGE, pageStarts } from './log-page.js'
import { ReceiptView, savingOf } from './receipt.js'
import { useScope } from './scope.js'

const STATES = { 'in-use': 'in use', superseded: 'superseded', undone: 'undone', forgotten: 'erased', 'off-path': '' }
const TABS = [
  { name: 'briefing', title: 'Briefing' },
  { name: 'originals', title: 'Originals' },
  { name: 'receipt', title: 'Receipt' },
] as const

export function SummaryCard({ summary }: { summary: CompactionRecord }) {
  const { number, state, time, receipt, summarizedCount, utilityModel, trigger } = summary
  const [isOpen, setOpen] = useState(false)
  const [tab, setTab] = useState<(typeof TABS)[number]['name']>('briefing')
  return (
    <details
      class={`summary-card ${state}`}
      data-summary={number}
      tabIndex={-1}
      onToggle={(event) => setOpen(event.currentTarget.open)}
    >
      <summary>
        <span class="summary-icon">
          <Icon name="compact" />
        </span>
        <span class="summary-words">
          <b>{`Conversation summary (${plural(summarizedCount, 'message')}, by ${utilityModel} · ${trigger})`}</b>
          <span class="faint">
            {savingOf(receipt)} · <Clock time={time} />
          </span>
        </span>
        <span class={`badge ${state}`}>{STATES[state]}</span>
        <Icon name="chevron" />
      </summary>
      {isOpen && (
        <Tabs label={`Summary ${number}`} tabs={TABS} chosen={tab} onChoose={setTab}>
          {tab === 'briefing' && <StoredBriefing summary={summary} />}
          {tab === 'originals' && <Originals length={summary.length} />}
          {tab === 'receipt' && <ReceiptView receipt={receipt} />}
        </Tabs>
      )}
    </details>
  )
}

function StoredBriefing({ summary: { number, state } }: { summary: CompactionRecord }) {
  const { api } = useScope()
  const briefing = useResource(`${number} ${state === 'forgotten'}`, () => api.briefing(number))
  return (
    <Loaded from={briefing}>
      {({ text }) =>
        text ? (
          <Briefing text={text} />
        ) : (
          <Empty title="This briefing was erased">It may have quoted something that was forgotten.</Empty>
        )
      }
    </Loaded>
  )
}

/** A briefing is written from all the originals before it, never from an earlier briefing. */
function Originals({ length }: { length: number }) {
  const [shown, setShown] = useState(PAGE)
  const end = Math.min(shown, length)
  return (
    <div class="log originals">
      {pageStarts(0, end).map((from) => (
        <LogPage key={from} from={from} to={Math.min(from + PAGE, end)} />
      ))}
      {end < length && (
        <button type="button" class="button more" onClick={() => setShown(shown + PAGE)}>
          Show more
        </button>
      )}
    </div>
  )
}
