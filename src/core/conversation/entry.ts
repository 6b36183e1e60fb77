/** One thing that happened in a conversation, whatever format it came in. A log is a list of these. */
export type Entry =
  | SystemEntry
  | HumanEntry
  | AgentEntry
  | CallEntry
  | ResultEntry
  | HostEntry
  | PlaceEntry
  | TurnEndEntry
  | BriefingEntry

interface EntryBase {
  /** Index, in `Conversation.messages`, of the message that holds this entry. Never decreases along a log. */
  message: number
  /** Its reference, where a store has given it one. Otherwise the fold counts the entries. */
  ref?: number
  /** ISO time, where the source has one. */
  time?: string
}

/** A system or developer message. */
export interface SystemEntry extends EntryBase {
  kind: 'system'
  text: string
}

/** Words that the human typed or picked. Only a message's structure can put text here. */
export interface HumanEntry extends EntryBase {
  kind: 'human'
  text: string
  /**
   * `queued` was typed while the agent worked, `answer` picked in a question tool, `feedback` given on rejecting a
   * call (it follows that call's result), and `command` is a slash command, with its arguments as `text`.
   */
  channel: 'prompt' | 'queued' | 'answer' | 'feedback' | 'command'
  /** For an `answer`: the agent's question. */
  question?: string
  /** For a `command`: its name, such as `/review`. */
  command?: string
  attachments?: Attachment[]
}

export interface Attachment {
  kind: 'image' | 'document' | 'audio'
  mediaType?: string
  /** Base64. */
  data?: string
  url?: string
  name?: string
}

/** Text that the agent showed to the human. Reasoning is not an entry. */
export interface AgentEntry extends EntryBase {
  kind: 'agent'
  text: string
}

export interface CallEntry extends EntryBase {
  kind: 'call'
  id: string
  name: string
  /** Arguments that are not a JSON object, such as a patch, are under `input`. */
  input: Readonly<Record<string, unknown>>
  /** The human ran this themselves, in the host's shell mode. */
  byHuman?: true
}

export interface ResultEntry extends EntryBase {
  kind: 'result'
  callId: string
  text: string
  /** Absent where the format does not say; the ledger then reads the text. `rejected` is by the human. */
  outcome?: 'ok' | 'failed' | 'rejected'
  /** The background job that the call started, where the host records it apart from the text. */
  jobId?: string
}

/** Text that the host put in the conversation, often in the user's role. */
export interface HostEntry extends EntryBase {
  kind: 'host'
  /**
   * `summary` is the host's own compaction, `interrupt` the human stopping a turn, `job-ended` a background job's
   * notice, `plan` a model-written plan that the human approved, and `instructions` a skill or command's body.
   */
  topic: 'summary' | 'interrupt' | 'job-ended' | 'plan' | 'instructions' | 'other'
  text: string
  jobId?: string
  /** For `job-ended`: the host's word, such as `completed`, `failed` or `killed`. */
  status?: string
}

/** Where the work happens, as the host records it. Holds only what changed. */
export interface PlaceEntry extends EntryBase {
  kind: 'place'
  folder?: string
  branch?: string
  pullRequest?: string
}

/** The host's record that the agent finished its turn. */
export interface TurnEndEntry extends EntryBase {
  kind: 'turn-end'
}

/** An earlier briefing that a caller passed back as the first message after the system's. */
export interface BriefingEntry extends EntryBase {
  kind: 'briefing'
  text: string
}

/** Every briefing starts with this. */
export const BRIEFING_MARK = '# Threadkeep briefing'

/** A briefing of another conversation, as `resume` prints it. Its references are not this log's. */
export const isPastedBriefing = (entry: Entry): entry is HostEntry & { topic: 'summary' } =>
  entry.kind === 'host' && entry.topic === 'summary' && entry.text.startsWith(BRIEFING_MARK)

/** From such an entry on, the model has seen nothing earlier. */
export const startsContext = (entry: Entry): boolean =>
  entry.kind === 'briefing' || (entry.kind === 'host' && entry.topic === 'summary')
