import type { AgentStep, UserStep } from './script.js'

export type Message = Record<string, unknown>

/** `id` is unique to the step, and the step's other ids derive from it. */
export interface Renderer {
  system(text: string): Message[]
  user(step: UserStep): Message
  agent(step: AgentStep, id: string): Message[]
}

/** One transparent pixel. */
export const PNG = 'iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAYAAAAfFcSJAAAADUlEQVR42mNkYPhfDwAChwGA60e6kgAAAABJRU5ErkJggg=='

export const unknown = (step: UserStep | AgentStep): Message => (step.unknownFields ? { x_trace: { span: 7 } } : {})

export const when = <Item>(condition: unknown, ...items: Item[]): Item[] => (condition ? items : [])
