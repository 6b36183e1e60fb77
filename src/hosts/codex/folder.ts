import { existsSync, realpathSync } from 'node:fs'
import { join, resolve } from 'node:path'

export function codexFolder({ env, home }: { env: NodeJS.ProcessEnv; home: string }): string {
  if (!env.CODEX_HOME) return join(home, '.codex')
  // Codex follows links in this variable, and names its hooks by the result.
  return existsSync(env.CODEX_HOME) ? realpathSync(env.CODEX_HOME) : resolve(env.CODEX_HOME)
}
