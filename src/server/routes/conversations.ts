import { z } from '@hono/zod-openapi'
import { InputError } from '../../core/input-error.js'
import { withWindow } from '../../service/channels/configure.js'
import { NotFoundError } from '../../service/channels/errors.js'
import { tenantName } from '../../service/channels/names.js'
import { search } from '../../service/recall-search.js'
import type { Service } from '../service.js'
import { body, count, ok, operation, type Router, type Scope, within } from './describe.js'
import { hitShape, searchQuery } from './log.js'
import { channelOptions, conversationJson, conversationShape, optionsOf } from './shapes.js'

export const conversationScope = ({ store }: Service): Scope => ({
  role: 'admin',
  path: '/conversations/{id}',
  params: z.object({
    id: z.string().describe("A channel's is `channel/TENANT/NAME`, with the slashes percent-encoded."),
  }),
  async find(c, next) {
    const target = await store.listed(c.req.param('id') ?? '')
    if (!target) throw new NotFoundError('There is no such conversation.')
    c.set('target', target)
    await next()
  },
})

const listQuery = z.strictObject({
  q: z
    .string()
    .max(256)
    .regex(/^\P{Cc}*$/u)
    .optional()
    .describe('Part of the id or the title.'),
  tenant: tenantName.optional(),
  kind: z.enum(['channel', 'agent', 'app']).optional().describe('`app` is the proxy, a middleware or the library.'),
  order: z.enum(['recent', 'fill']).default('recent').describe('`fill` lists channels alone.'),
  limit: count(1, 1000).default(100),
  cursor: count(0, 999_999_999).optional(),
})

/** The admin's view: every tenant's channels, and the conversations of agents and apps. */
export function addConversationRoutes(router: Router, { store }: Service, scope: Scope): void {
  const { params } = scope
  const next = z.string().optional()

  router.openapi(
    {
      ...operation('admin', 'listConversations', 'List all conversations'),
      method: 'get',
      path: '/conversations',
      request: { query: listQuery },
      responses: ok(z.object({ conversations: z.array(conversationShape), next }), 'A page'),
    },
    async (c) => {
      const { q: text, cursor: offset = 0, limit, ...filter } = c.req.valid('query')
      const found = await store.listPage({ ...filter, text, offset, limit: limit + 1 })
      const conversations = found.slice(0, limit).map(conversationJson)
      return c.json({ conversations, next: found.length > limit ? String(offset + limit) : undefined }, 200)
    },
  )

  router.openapi(
    {
      ...within(scope, '', 'getConversation', 'Read a conversation'),
      method: 'get',
      request: { params },
      responses: ok(conversationShape, 'The conversation'),
    },
    (c) => c.json(conversationJson(c.var.target), 200),
  )

  router.openapi(
    {
      ...within(scope, '', 'changeChannel', "Change a channel's options"),
      method: 'patch',
      request: { params, body: body(channelOptions) },
      responses: ok(conversationShape, 'The conversation'),
    },
    async (c) => {
      const { target } = c.var
      if (!target.channel) throw new InputError('Only a channel has options, and this conversation is none.')
      await store.changeChannel(target.id, await withWindow(optionsOf(c.req.valid('json'))))
      return c.json(conversationJson((await store.listed(target.id)) ?? target), 200)
    },
  )

  router.openapi(
    {
      ...operation('admin', 'searchAll', 'Search all conversations'),
      method: 'get',
      path: '/search',
      request: { query: searchQuery },
      responses: ok(z.object({ hits: z.array(hitShape.extend({ conversation: z.string() })), next }), 'Best first'),
    },
    async (c) => {
      const { q, max_tokens: maxTokens, cursor } = c.req.valid('query')
      const { hits, next } = await search(store, undefined, q, { maxTokens, cursor })
      return c.json(
        { hits: hits.map(({ conversationId, ...hit }) => ({ conversation: conversationId, ...hit })), next },
        200,
      )
    },
  )
}
