import { InputError } from '../core/input-error.js'
import { itemById } from '../core/ledger/correction.js'
import { itemsOf } from '../core/ledger/items.js'
import { copying } from '../store/quotes.js'
import type { Store } from '../store/store.js'
import { cleanUp } from './manage.js'
import { loadFold } from './steer.js'

/** Erases the control that gave a ledger item its words. `isReused` tells that another control's item has the same id. */
export async function forgetItem(
  store: Store,
  id: string,
  itemId: string,
  home?: string,
): Promise<{ isReused: boolean }> {
  const text = await wordsBehind(store, id, itemId)
  if (text === undefined) {
    const [ref] = itemById((await loadFold(store, id)).fold, itemId).refs
    throw new InputError(`${itemId} comes from the conversation, not from a control. Forget its entry, ${ref}.`)
  }
  const { conversations } = await store.forgetControl(id, text)
  await cleanUp(store, `${itemId} of "${id}"`, conversations, home, [text])
  return { isReused: (await wordsBehind(store, id, itemId)) !== undefined }
}

async function wordsBehind(store: Store, id: string, itemId: string): Promise<string | undefined> {
  const { fold, controls } = await loadFold(store, id)
  const written = controls.flatMap((control) => ('text' in control ? control.text : []))
  // A dropped item lives on only in the control that dropped it, and comes before one that took over its id.
  return [...controls.flatMap((control) => ('item' in control ? control.item : [])), ...itemsOf(fold)]
    .filter((item) => item.id === itemId)
    .flatMap((item) => written.filter((text) => copying([text])(item.text)))[0]
}
