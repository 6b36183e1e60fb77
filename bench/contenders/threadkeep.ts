import type { Message } from '../message.js'
import { type Contender, WITHOUT_CONVERSION } from './contender.js'

const BUILT = new URL('../../dist/index.js', import.meta.url)
const { compact }: typeof import('../../src/index.js') = await import(BUILT.href)

export const threadkeep: Contender<Message> = {
  ...WITHOUT_CONVERSION,
  name: 'Threadkeep',
  setup: '`compact(history, { budget })` with no store and no model, counting by its own estimate.',
  async compact(history, budget) {
    const { status, messages } = compact(history, { budget })
    return status === 'refused' ? status : messages
  },
}
