export type Severity = 'low' | 'medium' | 'high'

/** Something that the agent did to lose the human's trust. All text is redacted. */
export interface TrustError {
  kind: 'promise not kept' | 'false success' | 'repeated rule' | 'broken rule'
  severity: Severity
  status: 'open' | 'put right'
  /** One line that says what happened, quoting the evidence. */
  text: string
  /** The entries that show it, the error itself last. */
  refs: number[]
  /** The entry that put it right. */
  resolvedAt?: number
}

/** Something about the present that the human should look at. All text is redacted. */
export interface Flag {
  kind: 'drift' | 'hygiene gap' | 'trust error' | 'compression risk' | 'disagreement' | 'rule in doubt'
  severity: Severity
  text: string
  refs: number[]
}

export interface Confidence {
  /** From 0 to 1. */
  score: number
  /** Below 0.6: what to ask the human. */
  question?: string
  refs: number[]
}

export interface SignalOptions {
  /** The tokens of the context that is in use, and the model's window, where they are known. */
  contextTokens?: number
  window?: number
  /** The budget of the next compaction. */
  budget: number
  /** Commands that the user has configured to be run before a commit or push. */
  requiredChecks?: readonly string[]
}

export interface Signals {
  trustErrors: TrustError[]
  /** Trust_F: accumulated distrust, from 0 to 1. */
  distrust: number
  flags: Flag[]
  confidence: Confidence
}
