import type { Store } from '../../store/store.js'
import { type SearchHit, search } from '../recall-search.js'
import { nameOf } from './rows.js'

export interface NamedHits {
  /** `name` is the conversation's. */
  hits: (SearchHit & { name: string })[]
  next?: string
}

/** Searches one conversation, or with no id, all. */
export async function namedHits(
  store: Store,
  id: string | undefined,
  query: string,
  cursor?: string,
): Promise<NamedHits> {
  const { hits, next } = await search(store, id, query, { cursor })
  const names = new Map<string, string>()
  for (const each of new Set(hits.map(({ conversationId }) => conversationId))) {
    const listed = await store.listed(each)
    if (listed) names.set(each, nameOf(listed))
  }
  return { hits: hits.map((hit) => ({ ...hit, name: names.get(hit.conversationId) ?? hit.conversationId })), next }
}
