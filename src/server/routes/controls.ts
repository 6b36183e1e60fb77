import { z } from '@hono/zod-openapi'
import type { Context } from 'hono'
import type { HumanControl } from '../../core/conversation/control.js'
import { redirect } from '../../service/steer.js'
import type { Env, Service } from '../service.js'
import { body, ok, type Router, type Scope, within } from './describe.js'
import { hitShape } from './log.js'
import { receiptShape } from './shapes.js'

const item = z
  .object({
    id: z.string(),
    kind: z.string(),
    state: z.string().optional(),
    text: z.string(),
    origin: z.string(),
    refs: z.array(z.int()),
  })
  .openapi('LedgerItem')

const correction = z.discriminatedUnion('action', [
  z.strictObject({ action: z.literal('add'), text: z.string() }),
  z.strictObject({ action: z.literal('reword'), id: z.string(), text: z.string() }),
  z.strictObject({ action: z.enum(['drop', 'lift', 'restore']), id: z.string() }),
])

const control = z.object({ action: z.string(), afterRef: z.int(), time: z.string().optional() }).openapi('Control')
const RECORDED = ok(control, 'It binds every later summary')

/** The ledger, and the human's controls on it. */
export function addControlRoutes(router: Router, { store, folding }: Service, scope: Scope): void {
  const { params } = scope

  /** An agent's live document must show what was done here. A channel has none. */
  async function recorded(c: Context<Env>, control: HumanControl) {
    const { id, channel } = c.var.target
    if (!channel) await folding.refreshDocuments(id)
    return c.json(control, 200)
  }

  router.openapi(
    {
      ...within(scope, '/ledger', 'getLedger', 'Every item with its id, those that are over too'),
      method: 'get',
      request: { params },
      responses: ok(z.object({ items: z.array(item) }), 'In order of time, without secrets'),
    },
    async (c) => c.json({ items: await folding.ledger(c.var.target.id) }, 200),
  )

  router.openapi(
    {
      ...within(scope, '/query', 'query', 'Answer a question from the ledger and the originals'),
      method: 'post',
      request: { params, body: body(z.strictObject({ question: z.string() })) },
      responses: ok(z.object({ items: z.array(item), passages: z.array(hitShape) }), 'No model is used'),
    },
    async (c) => c.json(await folding.query(c.var.target.id, c.req.valid('json').question), 200),
  )

  router.openapi(
    {
      ...within(scope, '/correct', 'correct', 'Add a rule, or reword, drop, lift or restore an item'),
      method: 'post',
      request: { params, body: body(correction) },
      responses: RECORDED,
    },
    async (c) => recorded(c, await folding.correct(c.var.target.id, c.req.valid('json'))),
  )

  router.openapi(
    {
      ...within(scope, '/redirect', 'redirect', 'Favour one topic and shed another; with neither, end that'),
      method: 'post',
      request: { params, body: body(z.strictObject({ on: z.string(), not: z.string() }).partial()) },
      responses: RECORDED,
    },
    async (c) => recorded(c, await redirect(store, c.var.target.id, c.req.valid('json'))),
  )

  router.openapi(
    {
      ...within(scope, '/pin', 'pin', 'Keep a text, or the entry at a reference, word for word'),
      method: 'post',
      request: {
        params,
        body: body(
          z.union([z.strictObject({ text: z.string() }), z.strictObject({ ref: z.int() })], 'Give "text" or "ref"'),
        ),
      },
      responses: RECORDED,
    },
    async (c) => {
      const what = c.req.valid('json')
      return recorded(c, await folding.pin(c.var.target.id, 'text' in what ? what.text : what.ref))
    },
  )

  router.openapi(
    {
      ...within(
        scope,
        '/briefing',
        'getBriefing',
        'A briefing for a new context, of all or of one thread; nothing is recorded',
      ),
      method: 'get',
      request: { params, query: z.strictObject({ thread: z.string().max(200).optional() }) },
      responses: ok(
        z.object({ status: z.enum(['briefed', 'refused']), text: z.string(), receipt: receiptShape }),
        'As text',
      ),
    },
    async (c) => {
      const { id, channel } = c.var.target
      return c.json(await folding.briefing(id, { window: channel?.window }, c.req.valid('query').thread), 200)
    },
  )
}
