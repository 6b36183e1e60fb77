import { z } from '@hono/zod-openapi'
import { createKey, revokeKey } from '../../service/channels/keys.js'
import { tenantName } from '../../service/channels/names.js'
import type { ApiKey } from '../../store/api-keys.js'
import type { Service } from '../service.js'
import { body, ERRORS, GONE, json, ok, operation, type Router } from './describe.js'

const keyShape = z
  .object({
    id: z.string(),
    tenant: z.string().nullable().describe("Null for an admin's."),
    label: z.string().nullable(),
    created_at: z.iso.datetime(),
  })
  .openapi('Key')

const keyJson = ({ id, tenant, label, createdAt }: ApiKey) => ({
  id,
  tenant: tenant ?? null,
  label: label ?? null,
  created_at: createdAt,
})

export function addKeyRoutes(router: Router, { store }: Service): void {
  router.openapi(
    {
      ...operation('admin', 'listKeys', 'List the keys, without their tokens'),
      method: 'get',
      path: '/keys',
      responses: ok(z.object({ keys: z.array(keyShape) }), 'Oldest first'),
    },
    async (c) => c.json({ keys: (await store.keys()).map(keyJson) }, 200),
  )

  router.openapi(
    {
      ...operation('admin', 'createKey', "Make a key that reaches one tenant's channels"),
      method: 'post',
      path: '/keys',
      request: { body: body(z.strictObject({ tenant: tenantName, label: z.string().max(200).optional() })) },
      responses: { 201: json(keyShape.extend({ token: z.string() }), 'The token is shown only here'), ...ERRORS },
    },
    async (c) => {
      const { key, token } = await createKey(store, c.req.valid('json'))
      return c.json({ ...keyJson(key), token }, 201)
    },
  )

  router.openapi(
    {
      ...operation('admin', 'revokeKey', 'Revoke a key'),
      method: 'delete',
      path: '/keys/{id}',
      request: { params: z.object({ id: z.string() }) },
      responses: GONE,
    },
    async (c) => {
      await revokeKey(store, c.req.valid('param').id)
      return c.body(null, 204)
    },
  )
}
