/** Answers a call whose result the source lacks, since a provider rejects an unanswered call. */
export const MISSING_RESULT = '[No result was recorded for this call.]'

/** Heads the result of a call that the human rejected, where the host's own text does not say so first. */
export const REJECTED_RESULT = '[The user rejected this call.]'

const CLAUDE_CODE_REJECTION = "The user doesn't want to "

/** Meaningful only for a result that is marked as an error. */
export const statesRejection = (text: string): boolean =>
  text.startsWith(CLAUDE_CODE_REJECTION) || text.startsWith(REJECTED_RESULT)
