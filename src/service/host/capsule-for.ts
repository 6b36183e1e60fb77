import { takeCapsule } from '../now/mailbox.js'
import { asNote } from './as-note.js'

/** The resume capsule that waits for the next turn, if any, as a host is to inject it. */
export function capsuleFor(id: string): string | undefined {
  const capsule = takeCapsule(id)
  return capsule && asNote(capsule)
}
