import { spawn } from 'node:child_process'
import { EventEmitter, once } from 'node:events'
import { createInterface } from 'node:readline'

// biome-ignore lint/suspicious/noExplicitAny: each host has its own events, and a test's assertions check their shape
export type HostEvent = any

export type Running = ReturnType<typeof start>

const PATIENCE_MS = 120_000

/** Starts a process that may speak JSON lines. */
export function start([program, ...args]: readonly string[], cwd: string, env: Record<string, string>) {
  const child = spawn(program as string, args, { cwd, env })
  const output = { stdout: '', stderr: '' }
  const events: HostEvent[] = []
  const changes = new EventEmitter().setMaxListeners(0)
  let ended = false

  child.stdin.on('error', () => {}) // A write to a process that has ended shows as the wait that follows it.
  child.stderr.setEncoding('utf8').on('data', (text) => {
    output.stderr += text
  })
  createInterface({ input: child.stdout }).on('line', (line) => {
    output.stdout += `${line}\n`
    if (/^\{.*\}$/.test(line)) events.push(JSON.parse(line))
    changes.emit('change')
  })
  const closed = once(child, 'close').then(([status]) => {
    ended = true
    changes.emit('change')
    return status as number | null
  })

  async function until<T>(look: () => T | undefined): Promise<T> {
    const signal = AbortSignal.timeout(PATIENCE_MS)
    for (;;) {
      const found = look()
      if (found !== undefined) return found
      if (ended || signal.aborted) {
        const tails = `${output.stdout.slice(-3000)}\n${output.stderr.slice(-3000)}`
        throw new Error(`${program} ${ended ? 'ended' : 'timed out'} before the awaited output:\n${tails}`)
      }
      await once(changes, 'change', { signal }).catch(() => {})
    }
  }

  return {
    output,
    /** Every line of its output so far that is a JSON object. */
    events,
    /** Writes one JSON line, and returns the index from which its answers will stand in `events`. */
    send(message: unknown): number {
      child.stdin.write(`${JSON.stringify(message)}\n`)
      return events.length
    },
    /** The first event that matches, from an index on. */
    waitFor: (matches: (event: HostEvent) => unknown, from = 0): Promise<HostEvent> =>
      until(() => events.slice(from).find(matches)),
    waitForText: (pattern: RegExp) => until(() => pattern.exec(output.stdout) ?? undefined),
    /** Closes its input, and waits for its end. */
    async finish(input?: string) {
      child.stdin.end(input)
      return { status: await closed, ...output }
    },
    async stop(signal: NodeJS.Signals = 'SIGKILL') {
      if (child.exitCode === null && child.signalCode === null) {
        child.kill(signal)
        await once(child, 'exit')
      }
    },
  }
}
