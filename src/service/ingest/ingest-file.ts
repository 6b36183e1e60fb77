import { resolve } from 'node:path'
import { InputError } from '../../core/input-error.js'
import type { Store } from '../../store/store.js'
import { Ingester, type Stored } from './ingester.js'
import { LiveFold } from './live-fold.js'
import { publish } from './publish.js'
import { transcriptsIn } from './transcripts-in.js'

const REASONS = {
  empty: 'It holds no messages of a main conversation.',
  subagent: "It is a subagent's transcript, not a conversation.",
  forgotten: 'Its conversation was forgotten, and is not stored again.',
}

/** Stores the conversations in a file, and writes their live documents. Throws an `InputError` where it has none. */
export async function* ingestFile(store: Store, file: string, out?: string): AsyncGenerator<Stored> {
  let refusal: keyof typeof REASONS | undefined = 'empty'
  for (const { open } of transcriptsIn(resolve(file))) {
    const result = await new Ingester(store, open()).sync()
    if (result.status !== 'stored') {
      refusal &&= result.status
      continue
    }
    refusal = undefined
    const live = new LiveFold(store, result.info.id)
    await live.catchUp()
    const [latest] = await store.list()
    await publish(store, result, live, { out, isLatest: latest?.id === result.info.id })
    yield result
  }
  if (refusal) throw new InputError(REASONS[refusal])
}
