import type { MiddlewareHandler } from 'hono'
import manifest from '../../package.json' with { type: 'json' }
import { dashboardApi, dashboardPages } from './dashboard/index.js'
import { failure, respondToError } from './errors.js'
import { checkAddress } from './guards/address.js'
import { requireRole } from './guards/auth.js'
import { limitBody, limitRate, requireJson } from './guards/limits.js'
import { addChannelRoutes, channelScope } from './routes/channels.js'
import { addCompactionRoutes } from './routes/compaction.js'
import { addControlRoutes } from './routes/controls.js'
import { addConversationRoutes, conversationScope } from './routes/conversations.js'
import { newRouter, type Router, type Scope } from './routes/describe.js'
import { addEventRoute } from './routes/events.js'
import { addKeyRoutes } from './routes/keys.js'
import { addLogRoutes } from './routes/log.js'
import { addSettingRoutes } from './routes/settings.js'
import type { Service } from './service.js'
import { recordRequests } from './telemetry.js'

/** A reply holds conversations' text, which no cache may keep and no browser may take for a page. */
const inert: MiddlewareHandler = async (c, next) => {
  c.header('Cache-Control', 'no-store')
  c.header('X-Content-Type-Options', 'nosniff')
  c.header('Content-Security-Policy', "default-src 'none'; frame-ancestors 'none'")
  await next()
}

/** The guards come first, so that no route can be added outside them. */
function apiFor(service: Service, scope: Scope): Router {
  const router = newRouter()
  const { requestsPerMinute, maxBodyBytes } = service
  router.use(
    inert,
    requireRole(service, scope.role),
    limitRate(requestsPerMinute),
    requireJson,
    limitBody(maxBodyBytes),
  )
  if (scope.role === 'tenant') addChannelRoutes(router, service, scope)
  else addConversationRoutes(router, service, scope)
  addLogRoutes(router, service, scope)
  addCompactionRoutes(router, service, scope)
  addControlRoutes(router, service, scope)
  addEventRoute(router, service, scope.role)
  return router
}

export function createApp(service: Service): Router {
  const { store, metrics, events, log } = service
  const app = newRouter()
  app.use(recordRequests(service), checkAddress(service))
  app.onError((error, c) => respondToError(error, c, log))
  app.notFound((c) => failure(c, 404, 'There is no such route. /openapi.json lists them.'))

  const admin = apiFor(service, conversationScope(service))
  addSettingRoutes(admin, service)
  addKeyRoutes(admin, service)
  admin.route('/overview', dashboardApi(service))
  app.route('/', dashboardPages())
  app.route('/api/v1', apiFor(service, channelScope(service)))
  app.route('/api/admin', admin)

  app.get('/health', async (c) => {
    if (events.isClosed) return failure(c, 503, 'This node is shutting down.')
    await store.sharedSettings()
    return c.json({ status: 'ok' })
  })
  app.get('/metrics', requireRole(service, 'admin'), async (c) =>
    c.body(await metrics.registry.metrics(), 200, { 'Content-Type': metrics.registry.contentType }),
  )
  for (const role of ['tenant', 'admin'])
    app.openAPIRegistry.registerComponent('securitySchemes', role, { type: 'http', scheme: 'bearer' })
  const info = { title: 'Threadkeep', version: manifest.version, description: manifest.description }
  let document: object | undefined
  app.get('/openapi.json', (c) => {
    document ??= app.getOpenAPI31Document({ openapi: '3.1.0', info })
    return c.json(document)
  })
  return app
}
