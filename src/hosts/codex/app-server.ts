import { realpathSync } from 'node:fs'
import { join } from 'node:path'
import { Agent, WebSocket } from 'undici'
import manifest from '../../../package.json' with { type: 'json' }
import { type Fields, fields, parseJson, string } from '../../formats/json.js'
import { within } from '../extension/within.js'

export type Request = (method: string, params: Fields) => Promise<Fields>

const PATIENCE_MS = 20_000

/** Talks to the local server that Codex's terminal runs its sessions in. Rejects where there is none. */
export async function withAppServer<Result>(
  folder: string,
  action: (request: Request) => Promise<Result>,
): Promise<Result> {
  // It is a link where the folder's path is too long for a socket's.
  const socketPath = realpathSync(join(folder, 'app-server-control', 'app-server-control.sock'))
  const dispatcher = new Agent({ connect: { socketPath } })
  const socket = new WebSocket('ws://localhost', { dispatcher })
  const waiting = new Map<unknown, (answer: Fields) => void>()
  socket.onmessage = ({ data }) => {
    const message = fields(parseJson(data))
    if (message.method === undefined) waiting.get(message.id)?.(message)
  }
  const closed = new Promise<never>((_, reject) => {
    socket.onclose = () => reject(new Error("Codex's server closed the connection."))
  })
  const whileOpen = <Value>(promise: Promise<Value>) => within(PATIENCE_MS, Promise.race([promise, closed]))

  const request: Request = async (method, params) => {
    const id = waiting.size
    const answer = new Promise<Fields>((resolve) => waiting.set(id, resolve))
    socket.send(JSON.stringify({ id, method, params }))
    const { result, error } = await whileOpen(answer)
    if (error) throw new Error(string(fields(error).message))
    return fields(result)
  }

  try {
    await whileOpen(new Promise((resolve) => socket.addEventListener('open', resolve)))
    await request('initialize', { clientInfo: { name: manifest.name, version: manifest.version } })
    socket.send(JSON.stringify({ method: 'initialized' }))
    return await action(request)
  } finally {
    socket.close()
    await dispatcher.destroy()
  }
}
