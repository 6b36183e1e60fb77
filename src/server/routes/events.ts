import { z } from '@hono/zod-openapi'
import { streamSSE } from 'hono/streaming'
import { prefixOf } from '../../service/channels/names.js'
import { CHANGE_TYPES, type Change } from '../../store/change.js'
import { failure } from '../errors.js'
import { Subscription } from '../event-hub.js'
import { callerOf } from '../guards/auth.js'
import type { Service } from '../service.js'
import { ERRORS, operation, type Router, type Scope } from './describe.js'

const HEARTBEAT_MS = 15_000
const RECHECK_MS = 1000
const MOST_STREAMS = 200

export function addEventRoute(router: Router, service: Service, role: Scope['role']): void {
  const { events, metrics } = service
  const field = role === 'tenant' ? 'channel' : 'conversation'
  const event = z.object({ type: z.enum(CHANGE_TYPES), [field]: z.string().optional() })

  router.openapi(
    {
      ...operation(
        role,
        'events',
        'Server-sent events that say what changed. After `reset`, which comes first, read afresh',
      ),
      method: 'get',
      path: '/events',
      request: { query: z.strictObject({ id: z.string().optional().describe(`Only this ${field}.`) }) },
      responses: {
        200: { description: 'An event holds no content', content: { 'text/event-stream': { schema: event } } },
        ...ERRORS,
      },
    },
    (c) => {
      const { tenant } = c.var.caller
      const { id } = c.req.valid('query')
      const prefix = tenant === undefined ? '' : prefixOf(tenant)
      if (events.isClosed) return failure(c, 503, 'This node is shutting down.') as never
      if ([...events.subscriptions].filter(({ owner }) => owner === tenant).length >= MOST_STREAMS)
        return failure(c, 429, `The limit is ${MOST_STREAMS} open event streams.`) as never
      const wants = ({ conversation = '' }: Change) =>
        id === undefined ? conversation.startsWith(prefix) : conversation === prefix + id
      const subscription = new Subscription(tenant, wants)
      events.subscriptions.add(subscription)
      subscription.offer({ type: 'reset' })
      // Tells nginx to pass each event on at once.
      c.header('X-Accel-Buffering', 'no')
      return streamSSE(c, async (stream) => {
        stream.onAbort(() => subscription.close())
        metrics.streams.inc()
        let checkedAt = Date.now()
        while (!subscription.isClosed) {
          const changes = await subscription.take(HEARTBEAT_MS)
          if (Date.now() - checkedAt >= RECHECK_MS) {
            // A stream ends with its key. During an outage it ends too, and its client connects again.
            if (!(await callerOf(c, service).catch(() => undefined))) break
            checkedAt = Date.now()
          }
          const lines = changes.map(
            ({ type, conversation }) =>
              `data: ${JSON.stringify({ type, [field]: conversation?.slice(prefix.length) })}\n\n`,
          )
          await stream.write(lines.join('') || ':\n\n')
        }
        metrics.streams.dec()
        events.subscriptions.delete(subscription)
      })
    },
  )
}
