import { TOOLS } from '../../mcp/tools.js'
import type { TurnReply } from '../../service/host/requests.js'
import { Companion, type Seat } from '../extension/companion.js'
import type { Runtime } from '../extension/runtime.js'
import { spawnWorker } from '../hook/spawn-worker.js'
import { type Entry, type Pi, textOf } from './pi-api.js'
import { piSeat } from './seat.js'

export default function threadkeep(pi: Pi, runtime: Runtime): void {
  const worker = spawnWorker(runtime.node, runtime.worker)
  // pi loads an extension anew for each session, and `session_start` is its first event.
  let seat: Seat
  let companion: Companion
  let lastReply: string | undefined
  let isInToolLoop = false
  let hasMovedInTree = false
  let underWay: { notice?: string; needsRepair?: boolean } = {}

  const add = (content: string, options: { triggerTurn?: false }) =>
    pi.sendMessage({ customType: 'threadkeep', content, display: false }, options)

  /** /tree writes nothing, so until the next entry the session's file still ends in the branch that was left. */
  function markBranch(): void {
    if (hasMovedInTree) pi.appendEntry('threadkeep-branch')
    hasMovedInTree = false
  }

  async function act({ notices, shouldCompact }: TurnReply): Promise<void> {
    if (notices.length > 0) seat.show(notices)
    if (shouldCompact) await seat.compact()
  }

  pi.on('session_start', async (_, context) => {
    await companion?.close()
    seat = piSeat(pi, context)
    companion = new Companion(worker.ask, seat)
    companion.sync()
  })

  pi.on('session_shutdown', async () => {
    await companion?.close()
    await worker.close()
  })

  pi.on('session_tree', () => {
    hasMovedInTree = true
  })

  pi.on('input', async ({ text, source }) => {
    if (source === 'extension') return { action: 'continue' }
    markBranch()
    const reply = await companion.prompt(text)
    if (reply.context) add(reply.context, { triggerTurn: false })
    await act(reply)
    return { action: reply.isHandled ? 'handled' : 'continue' }
  })

  pi.on('turn_end', ({ message, toolResults }) => {
    lastReply = textOf(message)
    isInToolLoop = toolResults.length > 0
    if (isInToolLoop) companion.roundEnded()
  })

  pi.on('agent_settled', () => {
    isInToolLoop = false
    companion.turnEnded(lastReply)
  })

  pi.on('session_before_compact', async ({ preparation, branchEntries, customInstructions, reason }, { mode }) => {
    markBranch()
    const { tokensBefore } = preparation
    const request = { contextTokens: tokensBefore, focus: customInstructions, isAutomatic: reason !== 'manual' }
    const reply = await companion.compact(request)
    if (reply.status === 'replace') {
      underWay = { notice: reply.notice }
      const firstKeptEntryId = reply.unanswered === undefined ? null : firstUnanswered(branchEntries)
      const summary = [reply.briefing, firstKeptEntryId ? undefined : reply.unanswered].filter(Boolean).join('\n\n')
      return { compaction: { summary, firstKeptEntryId, tokensBefore } }
    }
    if (reply.status === 'repair') underWay = { needsRepair: true }
    else {
      seat.show([reply.notice])
      underWay = mode === 'tui' ? { notice: reply.notice } : {}
    }
    return undefined
  })

  pi.on('session_compact', async ({ compactionEntry, willRetry }, { mode }) => {
    const { text, notice } = underWay.needsRepair
      ? await companion.repair(compactionEntry.summary)
      : { ...underWay, text: undefined }
    underWay = {}
    // By default a message is put before the next request, and would cause one where none is coming.
    if (text) add(text, willRetry || isInToolLoop ? {} : { triggerTurn: false })
    if (!notice) return
    // The terminal is cleared just after this event.
    if (mode === 'tui') setTimeout(() => seat.show([notice]))
    else seat.show([notice])
  })

  pi.registerCommand('compact-now', {
    description: 'Check the work in flight, save where things stand, and compact: [--yes] [--force] [next action]',
    async handler(args) {
      markBranch()
      await act(await companion.compactNow(args))
    },
  })

  for (const { name, description, inputSchema } of TOOLS) {
    pi.registerTool({
      name: `threadkeep_${name}`,
      label: `Threadkeep ${name}`,
      description,
      parameters: inputSchema,
      async execute(_, args) {
        const { text, isError = false } = await companion.tool(name, args)
        return { content: [{ type: 'text', text }], details: {}, isError }
      },
    })
  }
}

/** The user's message that the agent has not begun on. pi keeps it as it is, with its images. */
function firstUnanswered(entries: readonly Entry[]): string | null {
  const last = entries.findLast(({ message }) => message && message.stopReason !== 'error')
  return last?.message?.role === 'user' ? last.id : null
}
