// The part of OpenCode's plugin API that Threadkeep uses. test/hosts checks it against the real OpenCode.

export interface ModelRef {
  providerID: string
  modelID: string
}

export interface Part {
  id?: string
  sessionID?: string
  messageID?: string
  type: string
  text?: string
  /** Written by OpenCode or a plugin. */
  synthetic?: boolean
  /** Shown to the user, and kept from the model. */
  ignored?: boolean
  auto?: boolean
}

export interface UserMessage {
  id: string
  agent: string
  model: ModelRef
  time: { created: number }
}

export interface AssistantMessage {
  providerID?: string
  summary?: unknown
  finish?: string
  error?: { name: string; data: { message?: string; statusCode?: number } }
  tokens: { input: number; output: number; reasoning: number; cache: { read: number; write: number } }
}

export interface Config {
  provider?: Record<string, unknown>
  enabled_providers?: string[]
  disabled_providers?: string[]
  agent?: Record<string, { model?: string; [setting: string]: unknown } | undefined>
  command?: Record<string, unknown>
  compaction?: { tail_turns?: number }
}

export interface Providers {
  providers: { id: string; models: Record<string, { limit: { context: number } }> }[]
  default: Record<string, string>
}

/** Without `throwOnError`, a failure comes back as a value. */
type Call<Request, Data = unknown> = (request: Request & { throwOnError: true }) => Promise<{ data: Data }>
type InSession<Body = undefined> = { path: { id: string }; body?: Body }

export interface Client {
  config: { providers: Call<object, Providers> }
  tui: { showToast: Call<{ body: { message: string; variant: 'info'; duration: number } }> }
  session: {
    get: Call<InSession, { parentID?: string }>
    create: Call<{ body: object }, { id: string }>
    abort: Call<InSession>
    delete: Call<InSession>
    summarize: Call<InSession<ModelRef>>
    prompt: Call<
      InSession<{ messageID?: string; model: ModelRef; agent: string; noReply?: boolean; parts: Part[] }>,
      { info: AssistantMessage; parts: Part[] }
    >
  }
}

export interface HostEvent {
  type: string
  properties: { sessionID?: string; status?: { type: string }; part?: Part }
}

export interface Hooks {
  config(config: Config): Promise<void>
  event(input: { event: HostEvent }): Promise<void>
  dispose(): Promise<void>
  tool: Record<
    string,
    { description: string; args: object; execute(args: unknown, context: { sessionID: string }): Promise<string> }
  >
  'tool.definition'(input: { toolID: string }, output: { jsonSchema?: object }): Promise<void>
  'chat.message'(input: { sessionID: string }, output: { message: UserMessage; parts: Part[] }): Promise<void>
  'chat.headers'(
    input: { sessionID: string; agent: string; model: { providerID: string }; message: UserMessage },
    output: { headers: Record<string, string> },
  ): Promise<void>
  'chat.params'(input: { sessionID: string }, output: { maxOutputTokens?: number }): Promise<void>
  'experimental.chat.system.transform'(input: { sessionID?: string }, output: { system: string[] }): Promise<void>
  'experimental.chat.messages.transform'(
    input: object,
    output: { messages: { info: Partial<AssistantMessage> }[] },
  ): Promise<void>
  'experimental.text.complete'(input: { sessionID: string }, output: { text: string }): Promise<void>
}

export const STRICT = { throwOnError: true } as const

export const textOf = (parts: readonly Part[]): string =>
  parts
    .flatMap(({ type, text, synthetic, ignored }) => (type === 'text' && !synthetic && !ignored ? [text] : []))
    .join('\n')
