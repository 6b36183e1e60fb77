import type { ServerResponse } from 'node:http'

/** An answer of the proxy's own. */
export class Refusal extends Error {
  constructor(
    readonly status: number,
    readonly type: string,
    message: string,
  ) {
    super(message)
  }
}

/** Both OpenAI's and Anthropic's clients find the message in this shape. */
export function refuse(response: ServerResponse, { status, type, message }: Refusal): void {
  response.writeHead(status, { 'content-type': 'application/json' })
  response.end(JSON.stringify({ type: 'error', error: { type, message: `Threadkeep: ${message}` } }))
}
