import type { Attachment } from '../conversation/entry.js'

const TOKENS_BY_KIND = { image: 1600, document: 6000, audio: 2000 }

/** What a provider charges for an image, document or recording. */
export function attachmentTokens(attachment: Attachment): number {
  return TOKENS_BY_KIND[attachment.kind]
}
