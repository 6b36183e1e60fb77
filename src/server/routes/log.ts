import { z } from '@hono/zod-openapi'
import { NotFoundError } from '../../service/channels/errors.js'
import { idOfNode } from '../../service/channels/message-ids.js'
import { listMessages } from '../../service/channels/messages.js'
import { messageId } from '../../service/channels/names.js'
import { recall } from '../../service/recall.js'
import { search } from '../../service/recall-search.js'
import type { Service } from '../service.js'
import { count, GONE, ok, type Router, type Scope, within } from './describe.js'
import { messageJson, messageShape, summaryJson, summaryShape } from './shapes.js'

const next = z.string().optional().describe('The `cursor` of the next page.')
const page = { max_tokens: count(1, 100_000).optional(), cursor: z.string().optional() }
const excerpt = { ref: z.int(), kind: z.string(), time: z.string().optional(), text: z.string() }

export const searchQuery = z.strictObject({ q: z.string().max(2000), ...page })
export const hitShape = z.object(excerpt).openapi('SearchHit')

/** The originals: reading, searching and erasing them. */
export function addLogRoutes(router: Router, { store, eraser }: Service, scope: Scope): void {
  const { params } = scope
  const withRef = params.extend({ ref: count(0, 999_999_999) })

  router.openapi(
    {
      ...within(
        scope,
        '/messages',
        'listMessages',
        'List the messages, each summary after the last that it stands for',
      ),
      method: 'get',
      request: {
        params,
        query: z.strictObject({
          view: z.enum(['path', 'tree']).default('path').describe('The live path, or all branches.'),
          order: z.enum(['oldest', 'newest']).default('oldest'),
          limit: count(1, 1000).default(100),
          cursor: messageId.optional(),
        }),
      },
      responses: ok(z.object({ messages: z.array(z.union([messageShape, summaryShape])), next }), 'A page'),
    },
    async (c) => {
      const { view, order, ...rest } = c.req.valid('query')
      const query = { ...rest, isTree: view === 'tree', newestFirst: order === 'newest' }
      const { items, last } = await listMessages(store, c.var.target.id, query)
      const messages = items.map((item) => ('receipt' in item ? summaryJson(item) : messageJson(item)))
      return c.json({ messages, next: last && idOfNode(last) }, 200)
    },
  )

  router.openapi(
    {
      ...within(scope, '/recall/{ref}', 'recall', 'The exact original at a reference'),
      method: 'get',
      request: { params: withRef, query: z.strictObject(page) },
      responses: ok(
        z.object({ parts: z.array(z.object({ ...excerpt, label: z.string().optional() })), next }),
        'A page',
      ),
    },
    async (c) => {
      const { max_tokens: maxTokens, cursor } = c.req.valid('query')
      return c.json(
        await recall(store, c.var.target.id, existing(c.req.valid('param').ref, c.var.target), { maxTokens, cursor }),
        200,
      )
    },
  )

  router.openapi(
    {
      ...within(scope, '/search', 'search', 'Search the live path'),
      method: 'get',
      request: { params, query: searchQuery },
      responses: ok(z.object({ hits: z.array(hitShape), next }), 'Best first, without secrets'),
    },
    async (c) => {
      const { q, max_tokens: maxTokens, cursor } = c.req.valid('query')
      const { hits, next } = await search(store, c.var.target.id, q, { maxTokens, cursor })
      return c.json({ hits: hits.map(({ conversationId: _, ...hit }) => hit), next }, 200)
    },
  )

  router.openapi(
    {
      ...within(scope, '/entries/{ref}', 'forgetEntry', 'Erase one message, and the summaries that may quote it'),
      method: 'delete',
      request: { params: withRef },
      responses: ok(z.object({ refs: z.array(z.int()) }), 'The references that went'),
    },
    async (c) =>
      c.json({ refs: await eraser.entry(c.var.target.id, existing(c.req.valid('param').ref, c.var.target)) }, 200),
  )

  router.openapi(
    {
      ...within(scope, '', 'delete', 'Erase it, with all its branches'),
      method: 'delete',
      request: { params },
      responses: GONE,
    },
    async (c) => {
      await eraser.conversation(c.var.target.id)
      return c.body(null, 204)
    },
  )
}

function existing(ref: number, { lastRef }: { lastRef: number }): number {
  if (ref < 1 || ref > lastRef) throw new NotFoundError(`There is no reference ${ref}; the last is ${lastRef}.`)
  return ref
}
