/** What a host knows of its context. Whatever it leaves out is taken from its transcript, or estimated. */
export interface Usage {
  contextTokens?: number
  window?: number
}

/** The last thing that happened, which the transcript may not hold yet. */
export interface Awaited {
  /** The id of a call that has its result. */
  resultOf?: string
  /** The last words of the agent's last reply. */
  replyEnd?: string
}

export interface Moment extends Usage {
  awaited?: Awaited
}

export interface CompactRequest extends Moment {
  focus?: string
  /** The host found the context full. It then counts for its size, with reasoning and images that no log holds. */
  isAutomatic?: boolean
}

/** Show every `notice` to the user, as one line. */
export type CompactReply =
  /** Put `briefing` in place of the history. `unanswered` is the user's last message, which must follow it. */
  | {
      status: 'replace'
      briefing: string
      unanswered?: string
      tokensBefore: number
      tokensAfter: number
      notice: string
    }
  /** By the user's setting: add `steering` to the host's summary prompt, and call `repair` with the summary. */
  | { status: 'repair'; steering: string }
  /** Let the host compact in its own way. */
  | { status: 'native'; notice: string }

export interface RepairRequest extends Moment {
  /** The host's summary. Where it cannot be read, leave it out, and the whole briefing is given. */
  summary?: string
  /** The most characters that the host lets a hook add. */
  limit?: number
}

/** Both are absent where this compaction was repaired before. */
export interface RepairReply {
  /** To add after the summary. It is wrapped, so that no reader takes it for the user's words. */
  text?: string
  notice?: string
}

export interface TurnReply {
  notices: string[]
}
