/** Something worth remembering that was said in passing. All text is redacted. */
export interface Finding {
  kind: 'insight' | 'formula' | 'correction' | 'decision' | 'rejected'
  text: string
  reason?: string
  origin: 'human' | 'agent'
  refs: number[]
}

export const FINDING_LENGTH = 320
export const REASON_LENGTH = 200
