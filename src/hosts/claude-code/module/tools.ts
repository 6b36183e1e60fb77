import type { Fields } from '../../../formats/json.js'
import { TOOLS } from '../../../mcp/tools.js'
import { PLUGIN } from '../events.js'
import type { Engine } from './engine.js'
import { sessionOf, stateOf } from './session.js'
import { worker } from './worker.js'

const PREFIX = `mcp__${PLUGIN}__`
/** The others wait behind the host's tool search, and cost no context until then. */
const ALWAYS_LISTED = ['recall', 'search']

export async function registerTools($: Engine): Promise<void> {
  for (const { name, description, inputSchema, readOnly } of TOOLS)
    await $.tool.register({
      name,
      description,
      inputSchema,
      isDeferred: !ALWAYS_LISTED.includes(name),
      ...(readOnly && { isReadOnly: true, isConcurrencySafe: true }),
    })
}

export async function onToolCall($: Engine, e: Fields & { tool: string }): Promise<unknown> {
  const { tool, agentId, tool_use_id, requestMeta: _meta, ...args } = e
  if (agentId !== undefined)
    return { deny: "Threadkeep's ledger is the main conversation's, and a subagent cannot use it." }
  // The call's own row has the latest count of tokens, and all that the agent has seen comes before it.
  const moment = { ...(await stateOf($)), awaited: { mark: `"id":"${tool_use_id}"` } }
  const { text, isError } = await worker($)('tool', await sessionOf($), tool.slice(PREFIX.length), args, moment)
  return isError ? { deny: text } : { result: text }
}
