import { execFileSync } from 'node:child_process'
import { existsSync, mkdirSync, mkdtempSync, readdirSync, readFileSync, symlinkSync, writeFileSync } from 'node:fs'
import { networkInterfaces, tmpdir } from 'node:os'
import { dirname, join, resolve } from 'node:path'
import { fileURLToPath } from 'node:url'
import { removeScratch } from '../../support/remove-scratch.js'
import { HOST_COMMANDS, type PinnedHost } from './pinned.js'
import { type Running, start } from './running.js'

export const DUMMY_KEY = 'dummy-key'

const CLI = fileURLToPath(new URL('../../../dist/cli.js', import.meta.url))
/** With Node, all that PATH holds, so that neither a host nor Threadkeep can find an agent of this machine. */
const TOOLS = `sh bash env git cat ls echo printf sleep seq head tail grep sed awk cut tr sort wc find
  mkdir rm mv cp touch chmod dirname basename uname id which ps`.split(/\s+/)

const QUIET: Record<PinnedHost, Record<string, string>> = {
  'claude-code': {
    ANTHROPIC_API_KEY: DUMMY_KEY,
    CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC: '1',
    DISABLE_AUTOUPDATER: '1',
    DISABLE_TELEMETRY: '1',
    DISABLE_ERROR_REPORTING: '1',
  },
  // Codex takes its switches from config.toml.
  codex: { MOCK_KEY: DUMMY_KEY },
  opencode: {
    OPENCODE_DISABLE_AUTOUPDATE: '1',
    OPENCODE_DISABLE_MODELS_FETCH: '1',
    OPENCODE_DISABLE_DEFAULT_PLUGINS: '1',
    OPENCODE_DISABLE_LSP_DOWNLOAD: '1',
    npm_config_offline: 'true',
  },
  pi: { PI_OFFLINE: '1', PI_TELEMETRY: '0' },
}

export type Sandbox = ReturnType<typeof createSandbox>

/** A scratch home and git project for one host. Each host keeps its settings at its default place under `home`. */
export function createSandbox(host: PinnedHost) {
  if (Object.keys(networkInterfaces()).join() !== 'lo') {
    throw new Error('A real host may run only in a loopback-only namespace. Use `npm run test:hosts`.')
  }
  const root = mkdtempSync(join(tmpdir(), 'threadkeep-'))
  const [home, project, bin, temporary] = ["zoë's home", 'my project', 'bin', 'tmp'].map((name) => {
    mkdirSync(join(root, name))
    return join(root, name)
  }) as [string, string, string, string]
  symlinkSync(process.execPath, join(bin, 'node'))
  for (const tool of TOOLS) {
    const path = [`/usr/bin/${tool}`, `/bin/${tool}`].find(existsSync)
    if (path) symlinkSync(path, join(bin, tool))
  }
  const data = join(home, '.local/share/threadkeep')
  const env: Record<string, string> = {
    HOME: home,
    PATH: bin,
    TMPDIR: temporary,
    SHELL: join(bin, 'bash'),
    LANG: 'C.UTF-8',
    DO_NOT_TRACK: '1',
    ...QUIET[host],
  }
  execFileSync('git', ['init', '--quiet'], { cwd: project, env })

  const started: Running[] = []
  const run = (command: readonly string[], moreEnv?: Record<string, string>) => {
    const running = start(command, project, { ...env, ...moreEnv })
    started.push(running)
    return running
  }

  return {
    home,
    project,
    /** The only folder on PATH. */
    bin,
    /** Threadkeep's data folder. */
    data,
    /** The whole environment of all that is started here. Tests may add to it. */
    env,
    /** Starts the pinned host in the project. */
    startHost: (args: string[], moreEnv?: Record<string, string>) => run([...HOST_COMMANDS[host], ...args], moreEnv),
    /** Runs the built command in the project, to its end. */
    threadkeep: (...args: string[]) => run([process.execPath, CLI, ...args]).finish(),
    /** Writes text, or anything else as JSON. A relative path is taken from `home`. */
    write(path: string, content: unknown) {
      const file = resolve(home, path)
      mkdirSync(dirname(file), { recursive: true })
      writeFileSync(file, typeof content === 'string' ? content : JSON.stringify(content, null, 2))
    },
    /** The command lines of the live processes that have this home. */
    processes: () => processesWithHome(home),
    async close() {
      await Promise.all(started.map((running) => running.stop()))
      await removeScratch(root)
    },
  }
}

function processesWithHome(home: string): string[] {
  return readdirSync('/proc')
    .filter((name) => /^\d+$/.test(name))
    .flatMap((id) => {
      try {
        if (!readFileSync(`/proc/${id}/environ`, 'utf8').split('\0').includes(`HOME=${home}`)) return []
        return [readFileSync(`/proc/${id}/cmdline`, 'utf8').replaceAll('\0', ' ').trim()]
      } catch {
        return [] // It ended while the list was being read.
      }
    })
}
