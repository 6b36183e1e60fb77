import { oneLine } from '../core/text/clip.js'
import { attachmentLabel } from '../formats/attachment.js'
import type { RecalledPart } from './recall.js'

export const partHeading = ({ ref, kind, label, time, attachments = [] }: RecalledPart): string =>
  oneLine([`[${ref}] ${kind}`, label && `(${label})`, time, ...attachments.map(attachmentLabel)].join(' '))
