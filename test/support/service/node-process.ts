import { spawn } from 'node:child_process'
import { once } from 'node:events'
import { join } from 'node:path'
import { createInterface } from 'node:readline'
import { fileURLToPath } from 'node:url'
import { clientOf } from './client.js'

const CLI = fileURLToPath(new URL('../../../dist/cli.js', import.meta.url))

export type NodeProcess = Awaited<ReturnType<typeof startNode>>

/** The built `threadkeep serve`, on a free port, with nothing of the real environment. */
export async function startNode(home: string, args: string[] = [], more: Record<string, string> = {}) {
  const env = { HOME: home, THREADKEEP_HOME: join(home, 'data'), ...more }
  const child = spawn(process.execPath, [CLI, 'serve', '--port', '0', ...args], { cwd: home, env })
  const closed = once(child, 'close')
  const [printed, logged]: [string[], string[]] = [[], []]
  createInterface(child.stdout).on('line', (line) => printed.push(line))
  createInterface(child.stderr).on('line', (line) => logged.push(line))
  await Promise.race([once(child.stdout, 'data'), closed])
  const [, url, token = more.THREADKEEP_ADMIN_TOKEN ?? ''] =
    /(http:\S+?)\/(?:#token=(\S+))?$/.exec(printed[0] ?? '') ?? []
  if (!url) throw new Error(logged.join('\n'))
  /** Returns its exit code. */
  async function stop(signal: NodeJS.Signals = 'SIGTERM'): Promise<number | null> {
    child.kill(signal)
    return (await closed)[0]
  }
  return { url, admin: clientOf(`${url}/api/admin`, token), printed, logged, stop }
}
