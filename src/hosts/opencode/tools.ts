import { TOOLS } from '../../mcp/tools.js'
import type { Hooks } from './opencode-api.js'
import type { Sessions } from './sessions.js'

const PREFIX = 'threadkeep_'

export function toolHooks(sessions: Sessions): Pick<Hooks, 'tool' | 'tool.definition'> {
  const tools = TOOLS.map(({ name, description, inputSchema }) => {
    async function execute(args: unknown, { sessionID }: { sessionID: string }): Promise<string> {
      const session = await sessions.open(sessionID)
      if (!session) throw new Error('A subagent has no ledger of its own, and is not given that of its parent.')
      const { text, isError } = await session.companion.tool(name, args)
      if (isError) throw new Error(text)
      return text
    }
    return [PREFIX + name, { description, args: inputSchema.properties, execute }] as const
  })
  return {
    tool: Object.fromEntries(tools),
    // From `args` alone, OpenCode would take every argument as required.
    async 'tool.definition'({ toolID }, definition) {
      const tool = TOOLS.find(({ name }) => PREFIX + name === toolID)
      if (tool) definition.jsonSchema = tool.inputSchema
    },
  }
}
