import type { Control } from '../core/conversation/control.js'
import type { Draft } from '../formats/draft.js'

export interface ConversationInfo {
  id: string
  /** A `FormatName`. */
  format: string
  /** The transcript that it was read from. */
  source?: string
  /** The project's folder. */
  folder?: string
  title?: string
  /** ISO times. */
  createdAt: string
  updatedAt: string
  /** Records on the live path. */
  length: number
  /** The reference of the last numbered entry on the live path. */
  lastRef: number
}

/** One step of a log: a provider's message with its entries, or one entry of a host's transcript. */
export interface LogRecord {
  /** Read back from the store, each numbered entry has its `ref`. */
  entries: Draft[]
  /** Exactly as it was given. */
  message?: unknown
  /** A record whose key the conversation already has is not appended again. */
  key?: string
}

export interface AppendOptions {
  /** Keeps only this many records of the live path, and starts a branch there. What it leaves stays in the log. */
  keep?: number
  /** Appends nothing, and returns undefined, unless the live path has this many records. */
  ifLength?: number
  /** Saved in the same transaction, for the reader of a transcript to resume from. */
  cursor?: string
}

/** A thread as the registry across conversations knows it. */
export interface RegisteredThread {
  conversationId: string
  id: string
  name: string
  status: string
  lastTouched?: string
}

export interface Store {
  /** Leaves a conversation that exists as it is. */
  create(info: Pick<ConversationInfo, 'id' | 'format' | 'source'>): Promise<ConversationInfo>
  describe(id: string, info: Pick<ConversationInfo, 'folder' | 'title'>): Promise<void>
  find(id: string): Promise<ConversationInfo | undefined>
  /** The last active first. */
  list(): Promise<ConversationInfo[]>
  /** Atomic, and durable once it resolves. It costs what the records cost, however long the log is. */
  append(id: string, records: readonly LogRecord[], options?: AppendOptions): Promise<ConversationInfo | undefined>
  /** The live path, from the record at `from` on. A forgotten entry keeps its place, without its content. */
  read(id: string, from?: number): Promise<LogRecord[]>
  /** A digest of each record on the live path as it was first appended, for comparing with a transcript. */
  digests(id: string): Promise<string[]>
  cursor(id: string): Promise<string | undefined>
  /** Rises whenever the conversation changes other than by growing: a control, a branch, something forgotten. */
  revision(id: string): Promise<number>
  addControl(id: string, control: Control): Promise<void>
  /** The project's rules as `add-rule` controls at reference 0, and then the conversation's own, oldest first. */
  controls(id: string): Promise<Control[]>
  projectRules(folder: string): Promise<string[]>
  setProjectRule(folder: string, text: string, holds: boolean): Promise<void>
  /** Replaces a conversation's entries in the registry. */
  registerThreads(id: string, threads: readonly Omit<RegisteredThread, 'conversationId'>[]): Promise<void>
  threads(): Promise<RegisteredThread[]>
  close(): Promise<void>
}
