import { InputError } from '../input-error.js'
import { figure } from '../text/clip.js'

/** More than a million tokens. Each sentence is judged, so far more would take minutes. */
const MAX_MESSAGE_LENGTH = 5_000_000

/** Refuses a message of the human's that is too long to be judged. */
export function assertJudgeable(text: string, name = "A message of the user's"): void {
  if (text.length > MAX_MESSAGE_LENGTH)
    throw new InputError(`${name} is over the limit of ${figure(MAX_MESSAGE_LENGTH)} characters.`)
}
