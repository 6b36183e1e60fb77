import { z } from '@hono/zod-openapi'
import { FORMAT_NAMES, type FormatName } from '../../formats/format-name.js'
import { handOverContext } from '../../service/channels/context.js'
import { ConflictError } from '../../service/channels/errors.js'
import { idOfSummary } from '../../service/channels/message-ids.js'
import { summaryOf } from '../../service/channels/messages.js'
import { contextWithSummary } from '../../service/stored-context.js'
import { undoStored } from '../../service/stored-undo.js'
import type { Service } from '../service.js'
import { json, ok, type Router, type Scope, within } from './describe.js'
import { providerMessage, receiptShape, summaryJson, summaryShape } from './shapes.js'

const contextShape = z
  .object({
    messages: z.array(providerMessage),
    format: z.enum(FORMAT_NAMES),
    summary_id: z.string().nullable().describe('While it stays the same, the messages only grow at their end.'),
  })
  .openapi('Context')

const compactOptions = z.strictObject({
  budget: z.int().min(1).optional().describe('In tokens. With it, a budget that is too small is refused, not grown.'),
  focus: z.string().max(200).optional().describe('A topic to favour.'),
})

const compacted = z
  .object({
    status: z.enum(['compacted', 'unchanged', 'refused']),
    summary: summaryShape.optional(),
    receipt: receiptShape,
  })
  .openapi('Compaction')

export function addCompactionRoutes(router: Router, { store, folding, metrics }: Service, scope: Scope): void {
  const { params } = scope

  router.openapi(
    {
      ...within(scope, '/context', 'getContext', 'What to send to the model: the last summary and the messages since'),
      method: 'get',
      request: { params },
      responses: ok(contextShape, "In the provider's own format"),
    },
    async (c) => {
      const { id, format } = c.var.target
      const { messages, summary } = await (scope.role === 'tenant'
        ? handOverContext(store, c.var.target, folding.settleOwed)
        : contextWithSummary(store, id))
      const summary_id = summary ? idOfSummary(summary.number) : null
      return c.json({ messages: messages as Record<string, unknown>[], format: format as FormatName, summary_id }, 200)
    },
  )

  router.openapi(
    {
      ...within(scope, '/compact', 'compact', 'Compact now, whatever the switch, the threshold and the cooldown'),
      method: 'post',
      request: { params, body: json(compactOptions, 'Optional') },
      responses: ok(compacted, 'Unless it is `compacted`, nothing changed'),
    },
    async (c) => {
      const { id } = c.var.target
      const stopTimer = metrics.compactions.startTimer({ trigger: 'manual' })
      const { status, receipt, number } = await folding.compact(id, c.req.valid('json'))
      stopTimer({ status })
      metrics.tokensSaved.inc(Math.max(0, receipt.tokensBefore - receipt.tokensAfter))
      const record = number ? (await store.compactions(id))[number - 1] : undefined
      return c.json({ status, summary: record && summaryJson(await summaryOf(store, id, record)), receipt }, 200)
    },
  )

  router.openapi(
    {
      ...within(scope, '/undo', 'undo', 'Take back the summary in use, and keep the messages since'),
      method: 'post',
      request: { params },
      responses: ok(z.object({ undone: z.string() }), "The summary's id"),
    },
    async (c) => {
      const number = await undoStored(store, c.var.target.id)
      if (number === undefined) throw new ConflictError('No summary is in use.')
      return c.json({ undone: idOfSummary(number) }, 200)
    },
  )

  router.openapi(
    {
      ...within(scope, '/summaries', 'listSummaries', 'Every summary with its state and receipt, without its text'),
      method: 'get',
      request: { params },
      responses: ok(z.object({ summaries: z.array(summaryShape) }), 'Oldest first'),
    },
    async (c) => c.json({ summaries: (await store.compactions(c.var.target.id)).map(summaryJson) }, 200),
  )
}
