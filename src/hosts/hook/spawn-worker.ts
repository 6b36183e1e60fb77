import { spawn } from 'node:child_process'
import { type Ask, WorkerLink } from './worker-link.js'

/**
 * A worker for a plugin that runs on Node or Bun. It starts with the first call, and again after a crash.
 * `node` is the path of a real Node, and `script` that of dist/hooks/worker.js.
 */
export function spawnWorker(node: string, script: string): { ask: Ask; close(): Promise<void> } {
  let current: ReturnType<typeof start> | undefined
  return {
    ask(method, ...args) {
      if (!current || current.link.hasEnded) current = start(node, script)
      const { link, hold } = current
      hold(true)
      return link.ask(method, ...args).finally(() => hold(!link.isIdle))
    },
    async close() {
      const last = current
      current = undefined
      await last?.close()
    },
  }
}

function start(node: string, script: string) {
  const child = spawn(node, [script], { windowsHide: true })
  const link = new WorkerLink((line) => child.stdin.write(line))
  // A write to a worker that has died is reported by its end.
  child.stdin.on('error', () => {})
  for (const stream of ['stdout', 'stderr'] as const)
    child[stream].setEncoding('utf8').on('data', (text) => link.receive(stream, text))
  const ended = new Promise<string>((resolve) => {
    child.on('error', ({ message }) => resolve(message))
    child.on('close', (code, signal) => resolve(signal ?? `exit code ${code}`))
  }).then((how) => link.end(how))

  /** An idle worker must not keep the host from exiting. */
  function hold(isBusy: boolean): void {
    for (const handle of [child, child.stdin, child.stdout, child.stderr] as { ref?(): void; unref?(): void }[])
      handle[isBusy ? 'ref' : 'unref']?.()
  }

  function close(): Promise<void> {
    hold(true)
    child.stdin.end()
    return ended
  }
  return { link, hold, close }
}
