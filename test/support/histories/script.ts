/** A conversation in no provider's format. */
export type Script = readonly Step[]

export type Step = SystemStep | UserStep | AgentStep

export interface SystemStep {
  type: 'system'
  text: string
}

export interface UserStep {
  type: 'user'
  text: string
  image?: boolean
  unknownFields?: boolean
}

/** One reply of the model, and the results of its calls. */
export interface AgentStep {
  type: 'agent'
  text?: string
  calls: readonly Call[]
  /** Signed or encrypted, in the formats that have such a thing. */
  reasoning?: boolean
  /** The query of a web search that the provider ran. */
  search?: string
  unknownFields?: boolean
}

export interface Call {
  name: string
  input: Record<string, unknown>
  output: string
  failed?: boolean
}

export const system = (text: string): SystemStep => ({ type: 'system', text })

export const user = (text: string, options: Omit<UserStep, 'type' | 'text'> = {}): UserStep => ({
  type: 'user',
  text,
  ...options,
})

export const say = (text: string): AgentStep => ({ type: 'agent', text, calls: [] })

export const call = (
  name: string,
  input: Call['input'],
  output: string,
  options: Pick<Call, 'failed'> = {},
): AgentStep => ({
  type: 'agent',
  calls: [{ name, input, output, ...options }],
})

export const shell = (command: string, output: string, options?: Pick<Call, 'failed'>): AgentStep =>
  call('bash', { command }, output, options)

export const parallel = (...steps: AgentStep[]): AgentStep => ({
  type: 'agent',
  calls: steps.flatMap(({ calls }) => calls),
})

export const search = (query: string, reply: string): AgentStep => ({ ...say(reply), search: query })

export const reasoned = (step: AgentStep): AgentStep => ({ ...step, reasoning: true })

/** Source code of about 15 tokens a line. */
export const listing = (seed: number, lines: number): string =>
  Array.from({ length: lines }, (_, line) => `export const part${seed}n${line} = (size) => size * ${line}`).join('\n')

/** `count` file reads of about 600 tokens each. */
export const work = (count: number): AgentStep[] =>
  Array.from({ length: count }, (_, index) => call('read_file', { path: `src/part${index}.ts` }, listing(index, 40)))

/** A finished turn: a request, some work, a reply. */
export const turn = (request: string, reply: string, reads = 3): Step[] => [user(request), ...work(reads), say(reply)]
