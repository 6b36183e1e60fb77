import { expect, test } from 'vitest'
import { admit } from './admission.js'

const tenantOfKey = async (key: string) => key.slice(3)
const local = { host: '127.0.0.1:8484' }
const at = (path: string) => new URL(path, 'http://proxy')

test('off loopback, a local-looking request needs a key too', async () => {
  const door = { isLoopback: false, tenantOfKey }
  await expect(admit(door, local, at('/v1/models'))).rejects.toThrow('needs a Threadkeep key')
  expect(await admit(door, local, at('/key/tk_a/v1/models'))).toMatchObject({ path: '/v1/models' })
})

test('each credential and each tenant is a caller of its own', async () => {
  const scopeOf = async (headers = {}, path = '/') =>
    (await admit({ isLoopback: true, tenantOfKey }, { ...local, ...headers }, at(path))).scope
  const names = ['authorization', 'x-api-key', 'api-key', 'x-goog-api-key', 'x-threadkeep-key']
  const scopes = await Promise.all([
    scopeOf(),
    scopeOf({}, '/?key=tk_a'),
    ...names.flatMap((name) => [scopeOf({ [name]: 'tk_a' }), scopeOf({ [name]: 'tk_b' })]),
  ])
  expect(new Set(scopes).size).toBe(12)
  expect(await scopeOf({ 'user-agent': 'other' })).toBe(scopes[0])
})
