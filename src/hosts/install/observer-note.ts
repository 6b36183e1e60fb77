import { readSettings } from '../../service/settings.js'
import type { Setup } from './installer.js'

const SWITCH = 'To switch it off: `threadkeep config observer false`.'

/** For each host that lends the observer its model. */
export function observerNote({ data }: Setup): string {
  const { observer, observerModel } = readSettings(data)
  if (observer === false)
    return 'The observer is off, so Threadkeep calls no model. To switch it on: `threadkeep config observer true`.'
  if (observerModel) return `The observer is on, and calls the model that you chose for it. ${SWITCH}`
  return `The observer is on. In long or weighty sessions it calls the session's own model with your login, in the background, which counts towards your usage. ${SWITCH}`
}
