import type { Message } from '../message.js'

/** A way to shrink a history. It works on its library's own message type; converting is never timed. */
export interface Contender<Native = unknown> {
  name: string
  /** How it is set up, for the report. */
  setup: string
  encode(messages: readonly Message[]): Native[]
  compact(history: Native[], budget: number): Promise<Native[] | 'refused'>
  decode(history: readonly Native[]): Message[]
}

export const WITHOUT_CONVERSION: Pick<Contender<Message>, 'encode' | 'decode'> = {
  encode: (messages) => [...messages],
  decode: (messages) => [...messages],
}
