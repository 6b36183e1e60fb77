import { closeSync, existsSync, fstatSync, openSync, readSync } from 'node:fs'

/** The second allows for a row with an image or a whole file in it. */
const REACHES = [2 ** 17, 2 ** 24]

/** Whether a text is among the last bytes of a file. */
export function endsNear(file: string, text: string): boolean {
  if (!existsSync(file)) return false
  const descriptor = openSync(file, 'r')
  try {
    const { size } = fstatSync(descriptor)
    return REACHES.some((reach) => {
      const bytes = Buffer.allocUnsafe(Math.min(reach, size))
      return bytes.subarray(0, readSync(descriptor, bytes, 0, bytes.length, size - bytes.length)).includes(text)
    })
  } finally {
    closeSync(descriptor)
  }
}
