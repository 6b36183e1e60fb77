import type { ComponentChildren } from 'preact'
import { useState } from 'preact/hooks'
import type { SearchHit, SearchPage } from '../../src/service/recall-search.js'
import { useResource, useSettled } from '../lib/use-resource.js'
import { Marked } from './marked.js'
import { Empty, Loaded } from './states.js'
import { Clock } from './time.js'

interface HitsProps<Hit> {
  query: string
  search(query: string, cursor?: string): Promise<Omit<SearchPage, 'hits'> & { hits: Hit[] }>
  version?: unknown
  children(hit: Hit): ComponentChildren
}

const SPEAKERS: Record<string, string> = { human: 'User', agent: 'Agent', call: 'Tool call', result: 'Tool output' }

export const HitWords = ({ hit, query, place }: { hit: SearchHit; query: string; place?: string }) => (
  <>
    <small>
      {place && <b>{place}</b>}
      <span>
        {SPEAKERS[hit.kind] ?? 'Host'} · #{hit.ref}
      </span>
      <Clock time={hit.time} />
    </small>
    <Marked text={hit.text} query={query} />
  </>
)

export function Hits<Hit extends SearchHit>(props: HitsProps<Hit>) {
  const query = useSettled(props.query)
  return (
    <ul class="hits" aria-label="Results">
      <HitPage key={query} {...props} query={query} />
    </ul>
  )
}

function HitPage<Hit extends SearchHit>({ cursor, ...props }: HitsProps<Hit> & { cursor?: string }) {
  const { query, search, version, children } = props
  const page = useResource(query, () => search(query, cursor), version)
  const [goesOn, setGoesOn] = useState(false)
  return (
    <Loaded from={page}>
      {({ hits, next }) => (
        <>
          {hits.length === 0 && !cursor && (
            <li>
              <Empty title="Nothing found">Search matches whole words, whatever their case or accents.</Empty>
            </li>
          )}
          {hits.map((hit) => (
            <li key={`${hit.ref} ${hit.conversationId}`}>{children(hit)}</li>
          ))}
          {next && goesOn && <HitPage {...props} cursor={next} />}
          {next && !goesOn && (
            <li>
              <button type="button" class="button more" onClick={() => setGoesOn(true)}>
                More results
              </button>
            </li>
          )}
        </>
      )}
    </Loaded>
  )
}
