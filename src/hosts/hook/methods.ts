import { HostService } from '../../service/host/host-service.js'

/** All that a plugin can ask, whether of a worker or in its own process. */
export function workerMethods() {
  const service = new HostService()
  const methods = {
    sync: service.sync.bind(service),
    compact: service.compact.bind(service),
    steer: service.steer.bind(service),
    repair: service.repair.bind(service),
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
