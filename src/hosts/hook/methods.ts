import { callTool, type ToolResult } from '../../mcp/call-tool.js'
import { HostService } from '../../service/host/host-service.js'
import { reasonOf } from '../../service/host/notices.js'
import type { Moment } from '../../service/host/requests.js'
import type { SessionRef } from '../../service/host/session-ref.js'

/** All that a plugin can ask, whether of a worker or in its own process. */
export function workerMethods() {
  const service = new HostService()
  const methods = {
    sync: service.sync.bind(service),
    turnEnded: service.turnEnded.bind(service),
    poll: service.poll.bind(service),
    hear: service.hear.bind(service),
    prompt: service.prompt.bind(service),
    compactNow: service.compactNow.bind(service),
    compactAsAsked: service.compactAsAsked.bind(service),
    compact: service.compact.bind(service),
    steer: service.steer.bind(service),
    repair: service.repair.bind(service),
    observerRequest: service.observerRequest.bind(service),
    observerReply: service.observerReply.bind(service),
    tool: (ref: SessionRef, name: string, args: unknown, moment?: Moment): Promise<ToolResult> =>
      service
        .withConversation(ref, (store, id) => callTool(store, id, name, args), moment)
        .catch((error) => ({ text: reasonOf(error), isError: true })),
  }
  return { methods, close: () => service.close() }
}

export type Methods = ReturnType<typeof workerMethods>['methods']

export interface Call {
  id: number
  method: keyof Methods
  args: unknown[]
}

export interface Answer {
  id?: number
  result?: unknown
  error?: string
}
