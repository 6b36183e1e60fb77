import { remembered } from '../core/text/remembered.js'

const CHUNK = 8192

export const isBytes = (value: unknown): value is ArrayBuffer | ArrayBufferView =>
  value instanceof ArrayBuffer || ArrayBuffer.isView(value)

/** Without Node's `Buffer`. A history is read many times, so each file is encoded once. */
export const base64Of = remembered((data: ArrayBuffer | ArrayBufferView): string => {
  const bytes = ArrayBuffer.isView(data)
    ? new Uint8Array(data.buffer, data.byteOffset, data.byteLength)
    : new Uint8Array(data)
  let binary = ''
  for (let at = 0; at < bytes.length; at += CHUNK) binary += String.fromCharCode(...bytes.subarray(at, at + CHUNK))
  return btoa(binary)
})
