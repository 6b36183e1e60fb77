import type { Base64Bytes } from './base64-bytes.js'

export interface ImageSize {
  width: number
  height: number
}

const MAX_JPEG_SEGMENTS = 256

/** Reads the header of a PNG, JPEG, GIF or WebP image. */
export function imageSize(bytes: Base64Bytes): ImageSize | undefined {
  const size = sizeInHeader(bytes)
  return size && size.width > 0 && size.height > 0 ? size : undefined
}

function sizeInHeader(bytes: Base64Bytes): ImageSize | undefined {
  const head = bytes.read(0, 16)
  if (head.startsWith('\x89PNG')) return { width: bytes.bigEndian(16, 4), height: bytes.bigEndian(20, 4) }
  if (head.startsWith('GIF8')) return { width: bytes.littleEndian(6, 2), height: bytes.littleEndian(8, 2) }
  if (head.startsWith('\xff\xd8')) return jpegSize(bytes)
  if (head.startsWith('WEBP', 8)) return webpSize(bytes, head.slice(12))
  return undefined
}

function jpegSize(bytes: Base64Bytes): ImageSize | undefined {
  for (let at = 2, segment = 0; segment < MAX_JPEG_SEGMENTS && bytes.bigEndian(at, 1) === 0xff; segment++) {
    const marker = bytes.bigEndian(at + 1, 1)
    if (startsFrame(marker)) return { width: bytes.bigEndian(at + 7, 2), height: bytes.bigEndian(at + 5, 2) }
    at += marker === 0xff ? 1 : 2 + bytes.bigEndian(at + 2, 2)
  }
  return undefined
}

/** Three markers in the range are for tables, not frames. */
function startsFrame(marker: number): boolean {
  return marker >= 0xc0 && marker <= 0xcf && ![0xc4, 0xc8, 0xcc].includes(marker)
}

function webpSize(bytes: Base64Bytes, chunk: string): ImageSize | undefined {
  if (chunk === 'VP8X') return { width: bytes.littleEndian(24, 3) + 1, height: bytes.littleEndian(27, 3) + 1 }
  if (chunk === 'VP8 ') return { width: bytes.littleEndian(26, 2) & 0x3fff, height: bytes.littleEndian(28, 2) & 0x3fff }
  if (chunk !== 'VP8L') return undefined
  const packed = bytes.littleEndian(21, 4)
  return { width: (packed & 0x3fff) + 1, height: ((packed >>> 14) & 0x3fff) + 1 }
}
