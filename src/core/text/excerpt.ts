import { redact } from '../secrets/redact.js'
import { clip, oneLine } from './clip.js'

/** Enough text past a cut for a secret that straddles it to be recognised. */
const SECRET_REACH = 400

/** The start of a text on one line, with secrets removed before it is cut. Costs the same however long the text is. */
export const excerpt = (text: string, length: number): string =>
  clip(oneLine(redact(text.slice(0, length * 2 + SECRET_REACH))), length)
