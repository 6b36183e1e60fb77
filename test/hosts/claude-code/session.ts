import { readdirSync } from 'node:fs'
import { join } from 'node:path'
import { type Provider, type ProviderRequest, startProvider } from '../../support/provider-server/index.js'
import type { HostEvent } from '../harness/running.js'
import type { Sandbox } from '../harness/sandbox.js'

const HEADLESS = ['-p', '--input-format', 'stream-json', '--output-format', 'stream-json', '--verbose']
/** Past the point at which Claude Code compacts its default model, and short of that model's window. */
export const FULL = { input: 400_000 }
/** Over 60% of the room that Claude Code gives that model, and short of where it compacts. */
export const PRESSED = { input: 300_000 }
export const PLUGIN = '.claude/skills/threadkeep'

export const asksForSummary = ({ lastText }: ProviderRequest): boolean =>
  lastText.includes('CRITICAL: Respond with TEXT ONLY')

/** A model whose summaries forget everything but `remembered`. */
export const forgetfulModel = (remembered = ''): Promise<Provider> =>
  startProvider({
    script: (request) => (asksForSummary(request) ? `<summary>Some work was done. ${remembered}</summary>` : 'Done.'),
  })

export async function install(box: Sandbox): Promise<void> {
  // The observer's requests would take replies that a test has queued for the agent.
  for (const args of ['install claude-code', 'config observer false']) {
    const { status, stderr } = await box.threadkeep(...args.split(' '))
    if (status !== 0) throw new Error(stderr)
  }
}

export type Session = ReturnType<typeof startSession>

export function startSession(box: Sandbox, provider: Provider, args: string[] = []) {
  const host = box.startHost([...HEADLESS, '--allowedTools', 'Bash', ...args], { ANTHROPIC_BASE_URL: provider.url })
  const send = (content: unknown) => host.send({ type: 'user', message: { role: 'user', content } })
  const isBoundary = (event: HostEvent) => event.subtype === 'compact_boundary'
  return {
    host,
    /** Returns what the host printed as the turn's result. */
    async say(content: unknown): Promise<string> {
      return (await host.waitFor((event) => event.type === 'result', send(content))).result
    },
    /** Waits for a compaction that starts by itself from this event on, and for the end of its command. */
    async compacted(from: number): Promise<void> {
      const boundary = await host.waitFor(isBoundary, from)
      await host.waitFor((event) => event.type === 'result', host.events.indexOf(boundary))
    },
    compactions: () => host.events.filter(isBoundary).map((event) => event.compact_metadata),
    notices: (): string[] => host.events.filter((event) => event.subtype === 'ui_log').map((event) => event.text),
    notice: (pattern: RegExp) => host.waitFor((event) => event.subtype === 'ui_log' && pattern.test(event.text)),
    id: (): string => host.events.findLast((event) => event.session_id).session_id,
  }
}

export function transcriptOf(box: Sandbox, sessionId: string): string {
  const projects = join(box.home, '.claude/projects')
  return join(projects, readdirSync(projects)[0] as string, `${sessionId}.jsonl`)
}
