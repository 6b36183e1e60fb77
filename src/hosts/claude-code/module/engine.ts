// The part of Claude Code's function-hook interface that the plugin uses. Its full types ship only inside the host.
import type { Fields } from '../../../formats/json.js'

export interface Row {
  role: 'user' | 'assistant'
  text: string
  toolUses: unknown[]
  toolResults?: unknown[]
  /** With it, the row stands as the host has it, images included. It is the row's id in the transcript. */
  handle?: string
  uuid?: string
}

export type Completion =
  | { isAnswered: true; text: string; usage: TokenCounts }
  | { isAnswered: false; reason: string; error?: string; status?: number | null }

interface TokenCounts {
  input_tokens: number
  output_tokens: number
  cache_read_input_tokens: number
  cache_creation_input_tokens: number
}

type Piece = { stream: 'stdout' | 'stderr'; text: string } | { exit: { code: number | null; signal: string | null } }

export interface Engine {
  clock: Record<'after' | 'every', (milliseconds: number, action: () => unknown) => unknown> & {
    sleep(milliseconds: number): Promise<void>
  }
  command: {
    register(command: { name: string; description: string; argumentHint: string }): Promise<unknown>
    run(command: { command: string }): Promise<unknown>
  }
  env: { set(name: string, value: string | undefined): Promise<void> }
  model: { stream(request: Fields): AsyncIterable<unknown> & { result: Promise<Completion> } }
  process: {
    hookEnv(): Promise<Record<string, string>>
    open(request: { argv: readonly string[] }): Promise<{ token: unknown }>
    send(request: { token: unknown; text: string }): Promise<void>
    read(request: { token: unknown }): Promise<Piece>
  }
  prompt: { read(): Promise<{ text: string }>; fill(box: { text: string }): Promise<unknown> }
  session: {
    id(): Promise<string>
    info(): Promise<{ transcriptPath: string }>
    messages(which: { last: number }): Promise<Row[]>
    model(): Promise<string>
    waitUntil(work: Promise<unknown>): void
    usage(detail?: { breakdown: 'summary' }): Promise<{
      context: { tokens?: number; window: number; breakdown?: { rawMaxTokens: number } }
    }>
  }
  tool: { register(tool: Fields): Promise<unknown> }
  ui: { log(text: string): void }
}

/** `agentId` is set in a subagent's loop. */
interface InLoop {
  agentId?: string
}

export interface CompactEvent extends InLoop {
  trigger: 'manual' | 'auto' | 'plugin' | 'precompute'
  instructions?: string
  messages: readonly Row[]
}

export type CompactResult =
  { messages: readonly Row[]; tokensBefore?: number; tokensAfter?: number; skip?: undefined } | { skip: string }

export interface PromptEvent {
  text: string
  origin: { kind: string }
  command?: unknown
  attachments?: unknown[]
  /** Of the turn that was running. */
  turnId?: string
}

export interface AppendEvent extends InLoop {
  door: string
  uuid: string
  message: { content: { text?: string }[] }
}

interface Events {
  'session.append': [AppendEvent, unknown]
  'session.start': [Fields, unknown]
  'session.end': [Fields, unknown]
  'session.compact': [CompactEvent, CompactResult]
  'prompt.submit': [PromptEvent, unknown]
  'turn.start': [InLoop, unknown]
  'turn.complete': [InLoop & { answer: string; isAborted: boolean }, unknown]
  'classic.Stop': [Fields, unknown]
  'ui.render': [{ props: { text: string; isExpanded: boolean } }, unknown]
  'command.run': [{ args: string }, unknown]
  'tool.offer': [InLoop & { tool: string }, unknown]
  'tool.call': [InLoop & Fields & { tool: string }, unknown]
}

export type Next<Name extends keyof Events> = ((event: Events[Name][0]) => Promise<Events[Name][1]>) & {
  called?: boolean
}
type Hook<Name extends keyof Events> = (
  $: Engine,
  event: Events[Name][0],
  next: Next<Name>,
) => Events[Name][1] | Promise<Events[Name][1]>

interface Registration<Name extends keyof Events> {
  /** Answers for a hook that threw or ran out of time. */
  catch(hook: Hook<Name>): void
}

export interface On {
  <Name extends keyof Events>(name: Name, hook: Hook<Name>): Registration<Name>
  <Name extends keyof Events>(name: Name, matcher: Fields, hook: Hook<Name>): Registration<Name>
}
