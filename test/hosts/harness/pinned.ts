import { execFileSync } from 'node:child_process'
import { createHash } from 'node:crypto'
import { cpSync, existsSync, mkdirSync, mkdtempSync, readFileSync, renameSync } from 'node:fs'
import { homedir } from 'node:os'
import { dirname, join } from 'node:path'
import { fileURLToPath } from 'node:url'

const MANIFEST = fileURLToPath(new URL('../pinned', import.meta.url))
const lockfile = readFileSync(join(MANIFEST, 'package-lock.json'))
// Over a gigabyte, so every checkout with the same lockfile shares one copy.
const FOLDER = join(
  homedir(),
  '.cache/threadkeep-hosts',
  createHash('sha256').update(lockfile).digest('hex').slice(0, 12),
)

const installed = (path: string) => join(FOLDER, 'node_modules', path)
const platform = `linux-${process.arch}`
const rustTarget = `${process.arch === 'arm64' ? 'aarch64' : 'x86_64'}-unknown-linux-musl`

/** The command that starts each pinned host. Never look a host up on PATH: that one is somebody's own. */
export const HOST_COMMANDS = {
  'claude-code': [installed(`@anthropic-ai/claude-code-${platform}/claude`)],
  codex: [installed(`@openai/codex-${platform}/vendor/${rustTarget}/bin/codex`)],
  opencode: [installed(`opencode-${platform}/bin/opencode`)],
  pi: [installed(`node-${platform}/bin/node`), installed('@earendil-works/pi-coding-agent/dist/bundle/cli.js')],
} as const

export type PinnedHost = keyof typeof HOST_COMMANDS

export function installPinnedHosts(): void {
  if (existsSync(FOLDER)) return
  mkdirSync(dirname(FOLDER), { recursive: true })
  const staging = mkdtempSync(`${FOLDER}-`)
  cpSync(MANIFEST, staging, { recursive: true })
  execFileSync('npm', ['ci', '--ignore-scripts', '--no-audit', '--no-fund', '--loglevel=error'], {
    cwd: staging,
    stdio: ['ignore', 2, 2],
  })
  // npm passes over an optional package that it fails to fetch, and such a copy must not be kept.
  const missing = Object.values(HOST_COMMANDS)
    .flat()
    .filter((path) => !existsSync(path.replace(FOLDER, staging)))
  if (missing.length > 0) throw new Error(`npm did not install ${missing.join(', ')}`)
  renameSync(staging, FOLDER)
}
