import { useState } from 'preact/hooks'
import { searchAll } from '../lib/api.js'
import { useCell } from '../lib/cell.js'
import { useChanges } from '../lib/events.js'
import { amendQuery, linkTo, route, useTitle } from '../lib/route.js'
import { SearchBox } from '../parts/form.js'
import { Hits, HitWords } from '../parts/hits.js'
import { Empty } from '../parts/states.js'

export function SearchPage() {
  const { q = '' } = useCell(route).query
  const [erasures, setErasures] = useState(0)
  useChanges(({ type }) => (type === 'deleted' || type === 'ledger') && setErasures((count) => count + 1))
  useTitle('Search')
  return (
    <div class="page slim">
      <h1>Search</h1>
      <SearchBox
        label="Search all conversations"
        placeholder="Search all conversations"
        value={q}
        onChange={(q) => amendQuery({ q })}
      />
      <div class="card rows">
        {q.trim() ? (
          <Hits query={q} search={searchAll} version={erasures}>
            {(hit) => (
              <a class="hit" href={linkTo('conversation', { id: hit.conversationId, at: hit.ref })}>
                <HitWords hit={hit} query={q} place={hit.name} />
              </a>
            )}
          </Hits>
        ) : (
          <Empty title="Every original is still here">
            Search finds messages and tool output in every conversation, from before a summary too.
          </Empty>
        )}
      </div>
    </div>
  )
}
