import { homedir } from 'node:os'
import { join, resolve } from 'node:path'

/** A file to follow, or a folder to look for transcripts in. It need not exist yet. */
export interface Place {
  path: string
  /** In a folder: how many levels of folders to enter, and the names of transcripts. */
  depth: number
  names: RegExp
}

const JSON_LINES = /\.jsonl$/

export const namedPlace = (path: string): Place => ({
  path: resolve(path),
  depth: 5,
  names: /\.jsonl?$|^opencode.*\.db$/,
})

/** Where each host keeps its transcripts, by the variables that the host itself honours. */
export function hostPlaces(env: NodeJS.ProcessEnv = process.env, home = homedir()): Place[] {
  const claude = env.CLAUDE_CONFIG_DIR || join(home, '.claude')
  const codex = env.CODEX_HOME || join(home, '.codex')
  const pi = env.PI_CODING_AGENT_DIR || join(home, '.pi', 'agent')
  const data = env.XDG_DATA_HOME || join(home, '.local', 'share')
  return [
    { path: resolve(claude, 'projects'), depth: 1, names: JSON_LINES },
    { path: resolve(codex, 'sessions'), depth: 3, names: JSON_LINES },
    { ...namedPlace(resolve(data, 'opencode', 'opencode.db')), depth: 0 },
    { path: resolve(pi, 'sessions'), depth: 1, names: JSON_LINES },
    { path: resolve(env.GEMINI_CLI_HOME || home, '.gemini', 'tmp'), depth: 2, names: /^session-.*\.jsonl?$/ },
  ]
}
