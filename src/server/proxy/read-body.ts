import type { IncomingMessage } from 'node:http'
import { promisify } from 'node:util'
import { brotliDecompress, gunzip, inflate } from 'node:zlib'
import { InputError } from '../../core/input-error.js'
import { Refusal } from './refusal.js'

const MEGABYTES = 128
/** The most that any provider takes. */
const LARGEST_BODY = MEGABYTES * 2 ** 20
const DECODERS = new Map([
  ['gzip', promisify(gunzip)],
  ['deflate', promisify(inflate)],
  ['br', promisify(brotliDecompress)],
])

const tooLarge = () => new Refusal(413, 'request_too_large', `The request is larger than ${MEGABYTES} MB.`)

export async function readBody(request: IncomingMessage): Promise<Buffer> {
  if (Number(request.headers['content-length']) > LARGEST_BODY) throw tooLarge()
  const chunks: Buffer[] = []
  let size = 0
  for await (const chunk of request.iterator({ destroyOnReturn: false })) {
    size += chunk.length
    if (size > LARGEST_BODY) throw tooLarge()
    chunks.push(chunk)
  }
  return Buffer.concat(chunks, size)
}

export async function decompressed(bytes: Buffer, encoding = 'identity'): Promise<Buffer> {
  if (encoding === 'identity') return bytes
  const decode = DECODERS.get(encoding.toLowerCase())
  const plain = await decode?.(bytes, { maxOutputLength: LARGEST_BODY }).catch(() => undefined)
  if (!plain) throw new InputError(`The body cannot be decoded as ${encoding}.`)
  return plain
}
