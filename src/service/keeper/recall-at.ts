import { InputError } from '../../core/input-error.js'
import type { Store } from '../../store/store.js'
import { recall, referenceOf } from '../recall.js'
import { partHeading } from '../recall-heading.js'
import { search } from '../recall-search.js'
import type { StoredHistory } from './call.js'

export interface RecallArguments {
  ref?: number | string | null
  query?: string | null
  cursor?: string | null
}

/** Recalls or searches within a request's own history. Its conversation may have gone further, on another's request. */
export async function recallAt(store: Store, { id, key }: StoredHistory, args: RecallArguments): Promise<string> {
  for (;;) {
    const found = await store.longestPrefix([key], id)
    if (!found) throw new InputError('The conversation is no longer stored as it was. Try again.')
    const isOwn = async (ref: number) => ((await store.locate(found.id, ref))?.position ?? found.shared) < found.shared
    const text = await answer(store, found.id, args, isOwn)
    if (found.revision === (await store.revision(found.id))) return text
  }
}

async function answer(store: Store, id: string, args: RecallArguments, isOwn: (ref: number) => Promise<boolean>) {
  const { ref, query, cursor } = args
  const page = { cursor: cursor || undefined }
  const more = (next?: string) => (next ? `\n\n(Continues with cursor "${next}".)` : '')
  async function own<Item extends { ref: number }>(items: Item[]): Promise<Item[]> {
    const verdicts = await Promise.all(items.map((item) => isOwn(item.ref)))
    return items.filter((_, index) => verdicts[index])
  }
  if (ref) {
    if (!(await isOwn(referenceOf(ref)))) throw new InputError(`The conversation has no reference ${ref}.`)
    const { parts, next } = await recall(store, id, ref, page)
    return (await own(parts)).map((part) => `${partHeading(part)}\n${part.text}`).join('\n\n') + more(next)
  }
  if (!query) throw new InputError('Give a ref or a query.')
  const { hits, next } = await search(store, id, query, page)
  const lines = (await own(hits)).map((hit) => `[${hit.ref}] ${hit.kind}: ${hit.text}`)
  return (lines.join('\n') || 'Nothing was found.') + more(next)
}
