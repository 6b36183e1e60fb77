import type { Task } from '../now/board.js'

/** What a host knows of its context. Whatever it leaves out is taken from its transcript, or estimated. */
export interface Usage {
  contextTokens?: number
  window?: number
}

/** The last thing that happened, which the transcript may not hold yet. */
export interface Awaited {
  /** The id of a call that has its result. */
  resultOf?: string
  /** Text that the file will hold near its end, such as the id of the last row. */
  mark?: string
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

export interface RepairRequest extends CompactRequest {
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

export interface HostState extends Moment {
  /** Background jobs and subagents. Default: those that the log shows as running. */
  jobs?: readonly Task[]
  /** Default: as the log shows. */
  isMidTurn?: boolean
}

export interface TurnEnd extends HostState {
  lastReply?: string
  /** The notices will be shown only with the user's next message, so that cannot be a yes to them. */
  isShownLate?: boolean
}

export interface TurnReply {
  notices: string[]
  /** /compact-now has written its note and snapshot, and the host is to compact. */
  shouldCompact?: boolean
}

export interface PromptReply extends TurnReply {
  /** The message was for Threadkeep alone, and is not to reach the model. */
  isHandled: boolean
  /** The resume capsule, to go with the message. */
  context?: string
}
