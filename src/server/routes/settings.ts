import { z } from '@hono/zod-openapi'
import type { Context } from 'hono'
import {
  changeServiceSettings,
  readServiceSettings,
  type ServiceSettings,
  type SettingsChange,
  serviceSettings,
  settingsChange,
} from '../../service/channels/settings.js'
import type { Env, Service } from '../service.js'
import { body, ok, operation, type Router } from './describe.js'

const NAMES = Object.keys(serviceSettings.shape) as (keyof ServiceSettings)[]

export function addSettingRoutes(router: Router, { store, log }: Service): void {
  async function change(c: Context<Env>, values: SettingsChange): Promise<ServiceSettings> {
    const settings = await changeServiceSettings(store, values)
    log.info({ key: c.var.caller.id, ...settings.auto_compaction, changed: Object.keys(values) }, 'settings changed')
    return settings
  }

  const path = '/settings'
  const all = ok(serviceSettings, 'All settings')
  router.openapi(
    { ...operation('admin', 'getSettings', 'Read all settings'), method: 'get', path, responses: all },
    async (c) => c.json(await readServiceSettings(store), 200),
  )
  router.openapi(
    {
      ...operation('admin', 'changeSettings', 'Change several settings at once'),
      method: 'patch',
      path,
      request: { body: body(settingsChange) },
      responses: all,
    },
    async (c) => c.json(await change(c, c.req.valid('json')), 200),
  )

  for (const name of NAMES) {
    const common = {
      path: `${path}/${name}`,
      responses: ok(z.object({ value: serviceSettings.shape[name] }), 'Its value'),
    }
    router.openapi({ ...operation('admin', `get_${name}`, `Read ${name}`), ...common, method: 'get' }, async (c) =>
      c.json({ value: (await readServiceSettings(store))[name] }, 200),
    )
    const request = { body: body(z.strictObject({ value: settingsChange.shape[name].unwrap() })) }
    router.openapi(
      { ...operation('admin', `put_${name}`, `Write ${name}`), ...common, method: 'put', request },
      async (c) => c.json({ value: (await change(c, { [name]: c.req.valid('json').value }))[name] }, 200),
    )
  }
}
