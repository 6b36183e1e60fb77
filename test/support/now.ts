import { appendFileSync, mkdirSync, writeFileSync } from 'node:fs'
import { dirname, join } from 'node:path'
import { onTestFinished } from 'vitest'
import { FileFeed } from '../../src/service/ingest/file-feed.js'
import { Ingester } from '../../src/service/ingest/ingester.js'
import { openUserStore } from '../../src/service/manage.js'
import { scratchFolder } from './command.js'
import { type Act, linesOf } from './transcripts.js'

export function writeFile(file: string, content: string | Buffer): string {
  mkdirSync(dirname(file), { recursive: true })
  writeFileSync(file, content)
  return file
}

/** A transcript in the place where its host would keep it, of a session that works in `folder`. */
export function writeSession(home: string, host: 'claude-code' | 'codex', session: string, acts: Act[], folder = home) {
  const path =
    host === 'codex'
      ? `.codex/sessions/2026/01/01/rollout-0-${session}.jsonl`
      : `.claude/projects/shop/${session}.jsonl`
  const text = linesOf(host, acts, session).join('').replaceAll('"/shop"', JSON.stringify(folder))
  return writeFile(join(home, path), text)
}

/** Adds a call of the agent's to a transcript of Claude Code's. */
export function appendCall(file: string, id: string, name: string, more: object = {}): void {
  const message = { content: [{ type: 'tool_use', id, name, input: {} }] }
  appendFileSync(file, `${JSON.stringify({ type: 'assistant', uuid: id, message, ...more })}\n`)
}

/** A stored session of Claude Code's that works in a scratch home. `data` is where the built command looks. */
export async function storedSession(acts: Act[]) {
  const home = scratchFolder()
  const data = join(home, 'data')
  const transcript = writeSession(home, 'claude-code', 'one', acts)
  const store = await openUserStore({ home: data })
  onTestFinished(() => store.close())
  await new Ingester(store, new FileFeed(transcript)).sync()
  const writeBoard = (board: unknown) =>
    writeFile(join(home, '_state/active-tasks.json'), typeof board === 'string' ? board : JSON.stringify(board))
  return { home, data, transcript, store, id: 'claude-code-one', writeBoard }
}
