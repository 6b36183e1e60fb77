import { useEffect, useMemo, useState } from 'preact/hooks'
import { conversationApi } from '../lib/api.js'
import { Cell, useCell } from '../lib/cell.js'
import { useChanges } from '../lib/events.js'
import { ApiError } from '../lib/request.js'
import { amendQuery, linkTo, route, useTitle } from '../lib/route.js'
import { useResource } from '../lib/use-resource.js'
import { useAlerts } from '../panels/flags.js'
import { LedgerPanel } from '../panels/ledger-panel.js'
import { PreviewPanel } from '../panels/preview-panel.js'
import { SearchPanel } from '../panels/search-panel.js'
import { SteerPanel } from '../panels/steer-panel.js'
import { ThreadsPanel } from '../panels/threads-panel.js'
import { Empty, Loaded } from '../parts/states.js'
import { Tabs } from '../parts/tabs.js'
import { Head } from './head.js'
import { type Place, ScopeContext } from './scope.js'
import { Timeline } from './timeline.js'
import { Vitals } from './vitals.js'

const PANELS = [
  { name: 'ledger', title: 'Ledger', Panel: LedgerPanel },
  { name: 'threads', title: 'Threads', Panel: ThreadsPanel },
  { name: 'steer', title: 'Steer', Panel: SteerPanel },
  { name: 'preview', title: 'Preview', Panel: PreviewPanel },
  { name: 'search', title: 'Search', Panel: SearchPanel },
]

/** As in conversation.css. */
const narrowScreen = matchMedia('(width < 1000px)')
const isNarrow = new Cell(narrowScreen.matches)
narrowScreen.addEventListener('change', ({ matches }) => isNarrow.set(matches))

export function ConversationPage({ id }: { id: string }) {
  const api = useMemo(() => conversationApi(id), [id])
  const view = useResource(id, api.view)
  const at = Number(useCell(route).query.at)
  const [target, setTarget] = useState<Place | undefined>(at > 0 ? { ref: at } : undefined)
  // A link that was pasted over this one.
  useEffect(
    () => void (at > 0 && setTarget((last) => (last && 'ref' in last && last.ref === at ? last : { ref: at }))),
    [at],
  )
  useChanges(({ conversation = id }) => conversation === id && view.reload())
  useTitle(view.data?.row.name)

  function jump(to: Place) {
    setTarget(to)
    amendQuery({ at: 'ref' in to ? to.ref : undefined, ...(isNarrow.value && { tab: undefined }) })
  }

  if (view.error instanceof ApiError && view.error.status === 404)
    return (
      <Empty title="There is no such conversation">
        It may have been deleted. <a href={linkTo('')}>See all conversations.</a>
      </Empty>
    )
  return (
    <Loaded from={view}>
      {(data) => (
        <ScopeContext.Provider value={{ view: data, api, reload: view.reload, jump }}>
          <Layout target={target} />
        </ScopeContext.Provider>
      )}
    </Loaded>
  )
}

/** On a narrow screen, the messages are one more tab. */
function Layout({ target }: { target?: Place }) {
  const hasMessagesTab = useCell(isNarrow)
  const { tab } = useCell(route).query
  const flags = useAlerts().length
  const panel = PANELS.find(({ name }) => name === tab) ?? (hasMessagesTab ? undefined : PANELS[0])
  const tabs = [
    ...(hasMessagesTab ? [{ name: '', title: 'Messages' }] : []),
    ...PANELS.map(({ name, title }) => ({ name, title, count: name === 'ledger' ? flags : 0 })),
  ]
  return (
    <div class="conversation">
      <Head />
      <Vitals />
      <div class="card side">
        <Tabs label="Details" tabs={tabs} chosen={panel?.name ?? ''} onChoose={(tab) => amendQuery({ tab })}>
          {panel ? <panel.Panel /> : <Timeline target={target} />}
        </Tabs>
      </div>
      {!hasMessagesTab && (
        <div class="card messages">
          <Timeline target={target} />
        </div>
      )}
    </div>
  )
}
