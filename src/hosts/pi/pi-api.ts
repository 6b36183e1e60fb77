// The part of pi's extension API that Threadkeep uses. test/hosts checks it against the real pi.

export interface Model {
  id: string
  provider: string
  contextWindow: number
}

export interface Message {
  role: string
  content?: string | { type: string; text?: string }[]
}

export interface Completion extends Message {
  stopReason: string
  errorMessage?: string
  usage: { input: number; output: number; cacheRead: number; cacheWrite: number }
}

export interface Context {
  mode: string
  hasUI: boolean
  ui: { notify(message: string, level: 'info' | 'warning'): void }
  sessionManager: { getSessionId(): string; getSessionFile(): string | undefined }
  model: Model | undefined
  modelRegistry: {
    streamSimple(
      model: Model,
      context: { systemPrompt: string; messages: (Message & { timestamp: number })[] },
      options: { maxTokens: number; signal: AbortSignal },
    ): { result(): Promise<Completion> }
  }
  isIdle(): boolean
  getContextUsage(): { tokens: number | null; contextWindow: number } | undefined
  compact(options: { onComplete(): void; onError(error: Error): void }): void
}

export interface Entry {
  id: string
  message?: Message & { stopReason?: string }
}

export interface BeforeCompact {
  preparation: { tokensBefore: number }
  branchEntries: Entry[]
  customInstructions?: string
  reason: 'manual' | 'threshold' | 'overflow'
}

export interface Compaction {
  summary: string
  /** Null keeps no message. */
  firstKeptEntryId: string | null
  tokensBefore: number
}

interface Events {
  session_start: [event: object, result: unknown]
  session_shutdown: [event: object, result: unknown]
  session_tree: [event: object, result: unknown]
  input: [event: { text: string; source: string }, result: { action: string }]
  turn_end: [event: { message: Message; toolResults: unknown[] }, result: unknown]
  agent_settled: [event: object, result: unknown]
  session_before_compact: [event: BeforeCompact, result: { compaction: Compaction } | undefined]
  session_compact: [event: { compactionEntry: { summary: string }; willRetry: boolean }, result: unknown]
}

export interface Pi {
  on<Name extends keyof Events>(
    name: Name,
    handler: (event: Events[Name][0], context: Context) => Events[Name][1] | Promise<Events[Name][1]>,
  ): void
  registerCommand(
    name: string,
    command: { description: string; handler(args: string, context: Context): Promise<void> },
  ): void
  registerTool(tool: {
    name: string
    label: string
    description: string
    parameters: object
    execute(callId: string, args: unknown): Promise<{ content: Message['content']; details: object; isError: boolean }>
  }): void
  sendMessage(
    message: { customType: string; content: string; display: boolean },
    options: { triggerTurn?: false },
  ): void
  appendEntry(customType: string): void
  appendUsage(record: { kind: string; provider: string; model: string; usage: Completion['usage'] }): void
}

export const textOf = ({ content = '' }: Message): string =>
  typeof content === 'string' ? content : content.flatMap(({ type, text }) => (type === 'text' ? [text] : [])).join('')
