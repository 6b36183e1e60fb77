import type { ServerResponse } from 'node:http'
import { setTimeout } from 'node:timers/promises'
import type { Reply } from './types.js'

const write = (response: ServerResponse, text: string) => new Promise((resolve) => response.write(text, resolve))

export async function sendJson(response: ServerResponse, status: number, body: unknown, reply: Reply = {}) {
  const text = JSON.stringify(body)
  await reply.hold
  const length = Buffer.byteLength(text)
  response.writeHead(status, { 'content-type': 'application/json', 'content-length': length, ...reply.headers })
  if (!reply.cutOff) return void response.end(text)
  await write(response, text.slice(0, text.length / 2))
  response.destroy()
}

export async function sendEvents(response: ServerResponse, events: string[], reply: Reply) {
  response.writeHead(200, { 'content-type': 'text/event-stream', 'cache-control': 'no-cache', ...reply.headers })
  for (const [index, event] of events.slice(0, reply.cutOff ? events.length / 2 : undefined).entries()) {
    if (response.destroyed) return
    await write(response, event)
    if (index === 0) await reply.hold
    if (reply.delayMs) await setTimeout(reply.delayMs)
  }
  if (reply.cutOff) response.destroy()
  else response.end()
}
