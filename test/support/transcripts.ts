import type { HostFormat } from '../../src/formats/format-name.js'

/** What happens next in a generated session. A host that has no way to do a thing leaves it out. */
export type Act =
  { act: 'prompt' | 'reply' | 'queue' | 'run'; text: string } | { act: 'rewind' | 'summary'; text?: undefined }

type Row = Record<string, unknown>
type Writer = (acts: readonly Act[], session: string) => Row[]

const timeOf = (tick: number) => new Date(Date.UTC(2026, 0, 1) + tick * 1000).toISOString()

export const prompt = (text: string): Act => ({ act: 'prompt', text })
export const reply = (text: string): Act => ({ act: 'reply', text })

/** For hosts whose rows name their parent. A rewind goes back to before the last prompt. */
function linked(
  acts: readonly Act[],
  rowsOf: (act: Act, id: string) => Row[],
  link: (id: string, parent: string | null) => Row,
): Row[] {
  const rows: Row[] = []
  const beforePrompts: (string | null)[] = []
  let parent: string | null = null
  for (const [index, act] of acts.entries()) {
    if (act.act === 'prompt') beforePrompts.push(parent)
    if (act.act === 'rewind' && beforePrompts.length > 0) parent = beforePrompts.pop() ?? null
    for (const row of rowsOf(act, `call_${index}`)) {
      const id = `row-${rows.length}`
      rows.push({ ...row, timestamp: timeOf(rows.length), ...(row.operation ? {} : link(id, parent)) })
      if (!row.operation) parent = id
    }
  }
  return rows
}

const claudeCode: Writer = (acts, sessionId) => {
  const user = (content: unknown) => ({ type: 'user', message: { role: 'user', content } })
  const usage = { input_tokens: 10, cache_read_input_tokens: 900, output_tokens: 90 }
  const assistant = (block: Row) => ({ type: 'assistant', message: { model: 'claude-test', content: [block], usage } })
  const queue = (operation: string, content?: string) => ({ type: 'queue-operation', operation, content })
  const rowsOf = ({ act, text }: Act, id: string): Row[] =>
    ({
      prompt: [user(text)],
      reply: [assistant({ type: 'text', text })],
      queue: [
        queue('enqueue', text),
        queue('remove'),
        assistant({ type: 'text', text: 'Noted.' }),
        { type: 'attachment', attachment: { type: 'queued_command', prompt: text } },
      ],
      run: [
        assistant({ type: 'tool_use', id, name: 'Bash', input: { command: 'npm test' } }),
        user([{ type: 'tool_result', tool_use_id: id, content: text }]),
      ],
      summary: [
        { type: 'system', subtype: 'compact_boundary' },
        { ...user('Work so far.'), isCompactSummary: true },
      ],
      rewind: [],
    })[act]
  return linked(acts, rowsOf, (uuid, parentUuid) => ({ uuid, parentUuid, sessionId, cwd: '/shop' }))
}

const pi: Writer = (acts, session) => {
  const message = (role: string, content: unknown, rest?: Row) => ({
    type: 'message',
    message: { role, content, ...rest },
  })
  const rowsOf = ({ act, text }: Act, id: string): Row[] =>
    ({
      prompt: [message('user', text)],
      queue: [message('user', text)],
      reply: [message('assistant', [{ type: 'text', text }], { usage: { input: 100, cacheRead: 800, output: 100 } })],
      run: [
        message('assistant', [{ type: 'toolCall', id, name: 'bash', arguments: { command: 'npm test' } }]),
        message('toolResult', text, { toolCallId: id }),
      ],
      summary: [{ type: 'compaction', summary: 'Work so far.' }],
      rewind: [],
    })[act]
  return [{ type: 'session', id: session, cwd: '/shop' }, ...linked(acts, rowsOf, (id, parentId) => ({ id, parentId }))]
}

const codex: Writer = (acts, id) => {
  const item = (payload: Row) => ({ type: 'response_item', payload })
  const event = (payload: Row) => ({ type: 'event_msg', payload })
  const user = (text?: string) => item({ type: 'message', role: 'user', content: [{ type: 'input_text', text }] })
  const rowsOf = ({ act, text }: Act, index: number): Row[] =>
    ({
      prompt: [user(text), event({ type: 'user_message', message: text })],
      // No event confirms it, so it turns out to be the host's.
      queue: [user(text)],
      reply: [
        item({ type: 'message', role: 'assistant', content: [{ type: 'output_text', text }] }),
        event({ type: 'token_count', info: { last_token_usage: { total_tokens: 1000 } } }),
      ],
      run: [
        item({ type: 'function_call', call_id: `c${index}`, name: 'exec_command', arguments: '{"cmd":"npm test"}' }),
        item({ type: 'function_call_output', call_id: `c${index}`, output: text }),
      ],
      summary: [{ type: 'compacted', payload: { message: 'Work so far.' } }],
      rewind: [event({ type: 'thread_rolled_back', num_turns: 1 })],
    })[act]
  const rows = [{ type: 'session_meta', payload: { id, cwd: '/shop' } }, ...acts.flatMap(rowsOf)]
  return rows.map((row, tick) => ({ ...row, timestamp: timeOf(tick) }))
}

const geminiCli: Writer = (acts, sessionId) => {
  const rowsOf = ({ act, text }: Act, index: number): Row[] => {
    const head = { id: `m${index}`, timestamp: timeOf(index) }
    const call = { id: `c${index}`, name: 'run_shell_command', args: { command: 'npm test' } }
    const user = [{ ...head, type: 'user', content: text }]
    return {
      prompt: user,
      queue: user,
      reply: [
        { ...head, type: 'gemini', content: text?.slice(0, 2) },
        { ...head, type: 'gemini', content: text, tokens: { total: 1000 } },
      ],
      run: [
        { ...head, type: 'gemini', toolCalls: [call] },
        { $patch: { id: head.id, toolCalls: [{ ...call, result: text, status: 'success' }] } },
      ],
      summary: [{ $patch: { removeIds: [`m${index - 2}`] } }],
      rewind: [{ $rewindTo: `m${acts.slice(0, index).findLastIndex((each) => each.act === 'prompt')}` }],
    }[act]
  }
  return [{ sessionId, projectHash: 'shop' }, ...acts.flatMap(rowsOf)]
}

export const WRITERS = { 'claude-code': claudeCode, codex, pi, 'gemini-cli': geminiCli } satisfies Partial<
  Record<HostFormat, Writer>
>
export type LinesHost = keyof typeof WRITERS
export const LINES_HOSTS = Object.keys(WRITERS) as LinesHost[]

/** A transcript's lines, each with its newline. More acts give the same lines, and more. */
export const linesOf = (host: LinesHost, acts: readonly Act[], session = 'one'): string[] =>
  WRITERS[host](acts, session).map((row) => `${JSON.stringify(row)}\n`)
