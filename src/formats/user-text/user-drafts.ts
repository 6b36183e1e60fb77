import type { Attachment } from '../../core/conversation/entry.js'
import type { Part } from '../dialects/part.js'
import { type Draft, host, human } from '../draft.js'
import { FILES_END, FILES_START } from './host-marks.js'
import { splitHostText } from './split-host-text.js'

/** The text and attachments of one user message. What the human said in it is one entry, a command aside. */
export function userDrafts(parts: readonly Part[], channel: Draft<'human'>['channel']): Draft<'host' | 'human'>[] {
  const drafts: Draft<'host' | 'human'>[] = []
  const attachments: Attachment[] = []
  let said: Draft<'human'> | undefined
  let inFiles = false
  for (const part of parts) {
    if (part.type === 'attachment') attachments.push(part.attachment)
    if (part.type !== 'text') continue
    if (inFiles || part.text.trimStart().startsWith(FILES_START)) {
      inFiles = part.text.trim() !== FILES_END
      drafts.push(host('other', part.text))
      continue
    }
    for (const draft of splitHostText(part.text, channel)) {
      if (draft.kind === 'host' || draft.channel === 'command') drafts.push(draft)
      else if (said) said.text += `\n\n${draft.text}`
      else {
        said = draft
        drafts.push(draft)
      }
    }
  }
  if (attachments.length === 0) return drafts
  if (!said) return [...drafts, { ...human(channel, ''), attachments }]
  said.attachments = attachments
  return drafts
}
