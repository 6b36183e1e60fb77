import { expect } from 'vitest'
import { estimateTokens } from '../../../src/index.js'
import type { Client } from './client.js'

export const post = (app: Client, messages: unknown[], more = {}, headers = {}) =>
  app.post('/channels/a/messages', { messages, ...more }, headers)

export const contextOf = async (app: Client) => (await app.get('/channels/a/context')).body.messages

/** The count that the scanner goes by must be that of the context, after any change. */
export async function expectExactCount(app: Client): Promise<void> {
  const { tokens, fill, window } = (await app.get('/channels/a')).body
  expect(tokens).toBe(estimateTokens(await contextOf(app)))
  expect(fill).toBeCloseTo(tokens / window, 9)
}
