import { listConversations } from '../lib/api.js'
import { useCell } from '../lib/cell.js'
import { useAnyChange } from '../lib/events.js'
import { amendQuery, linkTo, route, useTitle } from '../lib/route.js'
import { settings } from '../lib/settings.js'
import { useResource, useSettled } from '../lib/use-resource.js'
import { SearchBox } from '../parts/form.js'
import { Empty, Loaded } from '../parts/states.js'
import { Rows } from './rows.js'
import { Welcome } from './welcome.js'

const PAGE = 50
/** A busy service changes all the time. */
const REFRESH_MS = 1000
/** Each view is a kind and an order. */
const VIEWS = {
  all: { title: 'All, last active first' },
  channels: { title: 'Channels, last active first', kind: 'channel' },
  fullest: { title: 'Channels, fullest first', kind: 'channel', order: 'fill' },
  agents: { title: 'Agents', kind: 'agent' },
  apps: { title: 'Proxy and apps', kind: 'app' },
}

export function ListPage() {
  const { q = '', show = 'all', page: pageText } = useCell(route).query
  const page = Math.max(1, Number.parseInt(pageText ?? '', 10) || 1)
  const { title: _, ...view } = Object.entries(VIEWS).find(([name]) => name === show)?.[1] ?? VIEWS.all
  const query = { ...view, q: useSettled(q).trim(), offset: (page - 1) * PAGE, limit: PAGE }
  const asked = JSON.stringify(query)
  const isWhole = !query.q && show === 'all' && page === 1
  // One key, so that the rows stay until the new ones are there.
  const list = useResource('list', async () => ({ ...(await listConversations(query)), asked, isWhole }), asked)
  useAnyChange(list.reload, REFRESH_MS)
  useTitle('Conversations')

  if (list.data?.isWhole && list.data.rows.length === 0) return <Welcome />
  return (
    <div class="page">
      <header class="page-head">
        <h1>Conversations</h1>
        <ScannerState />
      </header>
      <div class="toolbar">
        <SearchBox
          label="Filter by name"
          placeholder="Filter by name or tenant"
          value={q}
          onChange={(q) => amendQuery({ q, page: undefined })}
        />
        <select
          aria-label="Show"
          value={show}
          onChange={(event) => amendQuery({ show: event.currentTarget.value, page: undefined })}
        >
          {Object.entries(VIEWS).map(([name, { title }]) => (
            <option key={name} value={name}>
              {title}
            </option>
          ))}
        </select>
      </div>
      <Loaded from={list}>
        {({ rows, hasMore, asked }) => (
          <>
            {rows.length === 0 ? (
              <div class="card">
                <Empty title="No conversation matches">
                  <a href={linkTo('')}>Show them all</a>, or{' '}
                  <a href={linkTo('search', { q })}>search what was said in them</a>.
                </Empty>
              </div>
            ) : (
              <Rows key={asked} rows={rows} most={PAGE} />
            )}
            <nav class="buttons" aria-label="Pages">
              {page > 1 && (
                <a class="button" href={linkTo('', { q, show, page: page - 1 })}>
                  Previous
                </a>
              )}
              {hasMore && (
                <a class="button" href={linkTo('', { q, show, page: page + 1 })}>
                  Next
                </a>
              )}
            </nav>
          </>
        )}
      </Loaded>
    </div>
  )
}

function ScannerState() {
  const auto = useCell(settings)?.auto_compaction
  if (!auto) return null
  return (
    <a class="scanner-state" href={linkTo('settings')}>
      Auto-Compaction{' '}
      <span class={`badge ${auto.enabled ? 'active' : ''}`}>
        {auto.enabled ? `on at ${auto.threshold_percent}%` : 'off'}
      </span>
    </a>
  )
}
