import { z } from '@hono/zod-openapi'
import { appendToChannel } from '../../service/channels/append.js'
import { configureChannel } from '../../service/channels/configure.js'
import { NotFoundError } from '../../service/channels/errors.js'
import { moveHead } from '../../service/channels/message-ids.js'
import { channelName, conversationIdOf, messageId, newMessageId } from '../../service/channels/names.js'
import { tenantOf } from '../guards/auth.js'
import type { Service } from '../service.js'
import { body, count, json, ok, operation, type Router, type Scope, within } from './describe.js'
import { apiFormat, channelJson, channelOptions, channelShape, optionsOf, providerMessage } from './shapes.js'

const MOST_MESSAGES = 1000

/** The tenant comes from the key alone, so no path can name another's channel. */
export const channelScope = ({ store }: Service): Scope => ({
  role: 'tenant',
  path: '/channels/{id}',
  params: z.object({ id: channelName.describe('Your own name for the channel.') }),
  async find(c, next) {
    const name = channelName.safeParse(c.req.param('id')).data
    const target = name === undefined ? undefined : await store.listed(conversationIdOf({ tenant: tenantOf(c), name }))
    if (!target?.channel) throw new NotFoundError('There is no such channel.')
    c.set('target', target)
    await next()
  },
})

const append = z
  .strictObject({
    messages: z.array(providerMessage).min(1).max(MOST_MESSAGES),
    ids: z
      .array(newMessageId)
      .max(MOST_MESSAGES)
      .optional()
      .describe('Your own, one for each message. They make a retry safe.'),
    parent_id: messageId
      .nullish()
      .describe('The message that the first one follows: by default the last, and with null, none.'),
    format: apiFormat.optional().describe('Overrides recognition by shape.'),
  })
  .openapi('Append')

const appended = z.object({ ids: z.array(z.string()), channel: channelShape }).openapi('Appended')

export function addChannelRoutes(
  router: Router,
  { store, channelWindow, metrics, observer }: Service,
  scope: Scope,
): void {
  const { path, params } = scope

  router.openapi(
    {
      ...operation('tenant', 'listChannels', 'List your channels by name'),
      method: 'get',
      path: '/channels',
      request: { query: z.strictObject({ limit: count(1, 1000).default(100), cursor: channelName.optional() }) },
      responses: ok(z.object({ channels: z.array(channelShape), next: z.string().optional() }), 'A page'),
    },
    async (c) => {
      const { limit, cursor } = c.req.valid('query')
      const found = await store.listPage({ tenant: tenantOf(c), order: 'name', after: cursor, limit: limit + 1 })
      const channels = found.slice(0, limit).map(channelJson)
      return c.json({ channels, next: found.length > limit ? channels.at(-1)?.id : undefined }, 200)
    },
  )

  router.openapi(
    {
      ...operation('tenant', 'putChannel', 'Create a channel, or change the options that are given'),
      method: 'put',
      path,
      request: { params, body: body(channelOptions) },
      responses: { ...ok(channelShape, 'Changed'), 201: json(channelShape, 'Created') },
    },
    async (c) => {
      const name = { tenant: tenantOf(c), name: c.req.valid('param').id }
      const { isNew, listed } = await configureChannel(store, name, optionsOf(c.req.valid('json')), channelWindow)
      return isNew ? c.json(channelJson(listed), 201) : c.json(channelJson(listed), 200)
    },
  )

  router.openapi(
    {
      ...within(scope, '', 'getChannel', 'Read a channel'),
      method: 'get',
      request: { params },
      responses: ok(channelShape, 'The channel'),
    },
    (c) => c.json(channelJson(c.var.target), 200),
  )

  router.openapi(
    {
      ...operation(
        'tenant',
        'appendMessages',
        'Append all of the messages or none; the first append creates the channel',
      ),
      method: 'post',
      path: `${path}/messages`,
      request: {
        params,
        headers: z.object({ 'idempotency-key': z.string().min(1).max(256).optional() }),
        body: body(append),
      },
      responses: { ...ok(appended, 'An earlier call stored them'), 201: json(appended, 'They are on the disk') },
    },
    async (c) => {
      const { parent_id: parentId, ...given } = c.req.valid('json')
      const name = { tenant: tenantOf(c), name: c.req.valid('param').id }
      const idempotencyKey = c.req.valid('header')['idempotency-key']
      const { ids, added, listed } = await appendToChannel(
        store,
        name,
        { ...given, parentId, idempotencyKey },
        channelWindow,
      )
      metrics.messages.inc(added)
      if (added > 0) observer.nudge(listed.id)
      const reply = { ids: [...ids], channel: channelJson(listed) }
      return added > 0 ? c.json(reply, 201) : c.json(reply, 200)
    },
  )

  router.openapi(
    {
      ...within(scope, '/head', 'moveHead', 'Make the live path end at a message, on any branch'),
      method: 'put',
      request: { params, body: body(z.strictObject({ id: messageId.nullable() })) },
      responses: ok(channelShape, 'The channel'),
    },
    async (c) => {
      const { target } = c.var
      await moveHead(store, target.id, c.req.valid('json').id)
      return c.json(channelJson((await store.listed(target.id)) ?? target), 200)
    },
  )
}
