import type { IncomingHttpHeaders, IncomingMessage } from 'node:http'
import { PassThrough } from 'node:stream'
import { Agent, type Dispatcher, EnvHttpProxyAgent } from 'undici'
import { isLoopback } from '../guards/address.js'
import { endToEnd } from './headers.js'
import { Refusal } from './refusal.js'

export type Reply = Dispatcher.ResponseData

export interface Outgoing {
  origin: string
  /** With its query. */
  path: string
  method: string
  headers: IncomingHttpHeaders
  signal: AbortSignal
}

/** A model may think for many minutes. How long to wait is the client's choice. */
const PATIENT = { headersTimeout: 0, bodyTimeout: 0 }

export class UpstreamClient {
  readonly #local = new Agent(PATIENT)
  readonly #remote = new EnvHttpProxyAgent(PATIENT)

  async send(outgoing: Outgoing, body?: Buffer | IncomingMessage): Promise<Reply> {
    const { origin, signal } = outgoing
    const headers = endToEnd(outgoing.headers)
    if (Buffer.isBuffer(body)) headers['content-length'] = String(body.length)
    const agent = isLoopback(new URL(origin).hostname) ? this.#local : this.#remote
    try {
      return await agent.request({ ...outgoing, headers, body: body && streamOf(body) })
    } catch (error) {
      if (signal.aborted) throw error
      const { code, name } = error as NodeJS.ErrnoException
      throw new Refusal(502, 'api_error', `The upstream ${origin} did not answer (${code ?? name}).`)
    }
  }

  async close(): Promise<void> {
    await Promise.all([this.#local.destroy(), this.#remote.destroy()])
  }
}

/** Undici would hold a buffer until the reply ends, and would destroy the client's connection with a failed request. */
function streamOf(body: Buffer | IncomingMessage): PassThrough {
  return Buffer.isBuffer(body) ? new PassThrough().end(body) : body.pipe(new PassThrough())
}
