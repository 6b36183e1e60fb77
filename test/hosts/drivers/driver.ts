import type { ProviderRequest, Reply } from '../../support/provider-server/types.js'
import type { PinnedHost } from '../harness/pinned.js'
import type { Sandbox } from '../harness/sandbox.js'

export const WINDOW = 200_000

/** One session in a running host, as its user works it. Each action resolves once the host has taken it. */
export interface Agent {
  sessionId: string
  /** The files that hold its history. */
  transcripts(): string[]
  say(text: string): Promise<void>
  /** Types a message while the agent is working, and resolves once the host holds it. */
  queue?(text: string): Promise<void>
  /** The host's own /compact. */
  compact(): Promise<void>
  compactNow(args: string): Promise<void>
  /** All that the host has shown from Threadkeep. */
  shown(): string
  /** How many compactions the host has finished. */
  compactions(): number
  /** How long the hook that adds the briefing last took, where a hook does that. */
  briefingHookMs?(): number | undefined
  quit(signal?: NodeJS.Signals): Promise<void>
}

export interface Driver {
  host: PinnedHost
  /** Writes the host's settings, with the scripted server as its only provider. */
  configure(box: Sandbox, url: string): void
  /** What a user does by hand after `threadkeep install`. */
  afterInstall?(box: Sandbox): Promise<void>
  start(box: Sandbox, resumedId?: string): Promise<Agent>
  /** The model's reply that runs a command. */
  shell(command: string): Reply
  /** The model's reply that starts a command in the background. */
  job(command: string): Reply
  /** The model's reply that calls one of Threadkeep's tools. */
  tool(name: string, input: Record<string, unknown>): Reply
  isSummaryRequest(request: ProviderRequest): boolean
}

/** For a host that has no background jobs of its own. */
export const inBackground = (command: string): string => `${command} >/dev/null 2>&1 & echo $!`
