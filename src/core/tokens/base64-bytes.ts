/** Random access to base64 data, so that reading a header does not cost decoding the file. */
export class Base64Bytes {
  readonly length: number
  readonly #digits: string

  /** Takes standard or URL-safe base64, wrapped or not. */
  constructor(base64: string) {
    this.#digits = /\s/.test(base64.slice(0, 200)) ? base64.replace(/\s/g, '') : base64
    this.length = Math.ceil((this.#digits.length * 3) / 4)
  }

  /** One character a byte. Short past the end, and empty where the data is not base64. */
  read(start: number, count: number): string {
    const digits = this.#digits.slice(Math.floor(start / 3) * 4, Math.ceil((start + count) / 3) * 4)
    try {
      const bytes = atob(digits.replaceAll('-', '+').replaceAll('_', '/'))
      return bytes.slice(start % 3, (start % 3) + count)
    } catch {
      return ''
    }
  }

  bigEndian(start: number, count: number): number {
    return [...this.read(start, count)].reduce((value, byte) => value * 256 + byte.charCodeAt(0), 0)
  }

  littleEndian(start: number, count: number): number {
    return [...this.read(start, count)].reduceRight((value, byte) => value * 256 + byte.charCodeAt(0), 0)
  }
}
