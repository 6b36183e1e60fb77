import { type ChildProcess, fork } from 'node:child_process'
import { once } from 'node:events'
import { join } from 'node:path'
import { fileURLToPath } from 'node:url'

const CLI = fileURLToPath(new URL('../../dist/cli.js', import.meta.url))

export interface ServedProxy {
  /** As the command prints it. */
  baseUrl: string
  child: ChildProcess
  /** All that it has printed. */
  output(): string
  stop(signal?: NodeJS.Signals): Promise<void>
}

/** Runs the built `threadkeep serve` in `home`, on free ports, with nothing of the real environment. */
export async function serveProxy(home: string, args: string[], execArgv: string[] = []): Promise<ServedProxy> {
  const env = { HOME: home, THREADKEEP_HOME: join(home, 'data') }
  const ports = ['--port', '0', '--proxy-port', '0']
  const child = fork(CLI, ['serve', ...ports, ...args], { cwd: home, env, execArgv, silent: true })
  const closed = once(child, 'close')
  let output = ''
  const baseUrl = await new Promise<string>((resolve, reject) => {
    let found: string | undefined
    for (const stream of [child.stdout, child.stderr])
      stream?.on('data', (chunk) => {
        output += chunk
        found ??= /^Proxy: +(\S+) -> /m.exec(output)?.[1]
        if (found) resolve(found)
      })
    closed.then(() => reject(new Error(`The proxy did not start: ${output}`)), reject)
  })
  return {
    baseUrl,
    child,
    output: () => output,
    async stop(signal) {
      child.kill(signal)
      await closed
    },
  }
}
