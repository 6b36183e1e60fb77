import { useState } from 'preact/hooks'
import { useScope } from '../conversation/scope.js'
import { SearchBox } from '../parts/form.js'
import { Hits, HitWords } from '../parts/hits.js'
import { Empty } from '../parts/states.js'

export function SearchPanel() {
  const { api, jump, view } = useScope()
  const [query, setQuery] = useState('')
  return (
    <div class="panel">
      <SearchBox
        label="Search this conversation"
        placeholder="Search this conversation"
        value={query}
        onChange={setQuery}
      />
      {query.trim() ? (
        <Hits query={query} search={api.search} version={view.revision}>
          {(hit) => (
            <button type="button" class="hit" onClick={() => jump({ ref: hit.ref })}>
              <HitWords hit={hit} query={query} />
            </button>
          )}
        </Hits>
      ) : (
        <Empty title="Every original is still here">
          Search finds messages and tool output from before a summary too.
        </Empty>
      )}
    </div>
  )
}
