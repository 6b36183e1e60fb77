import type { Base64Bytes } from './base64-bytes.js'

/** Writers put the page tree at one end of the file or the other, so only the ends are decoded. */
const END_BYTES = 256 * 1024
const LINEARIZED_COUNT = /\/Linearized\s[^>]{0,200}?\/N\s+(\d+)/
const PAGE_TREE = /\/Type\s*\/Pages\b/
const COUNT = /\/Count\s+(\d+)/
/** Pictures, fonts and indexes name a type or more lengths. What a page draws has only a length and a filter. */
const CONTENT_STREAM = /obj\s*<<\s*(?:\/Length\s+\d+(?: 0 R)?\s*|\/Filter\s*\/\w+\s*){1,2}>>\s*stream/g

/** The page count of a PDF. Where that is compressed, its content streams are counted, at about one a page. */
export function pdfPages(bytes: Base64Bytes): number | undefined {
  const head = bytes.read(0, END_BYTES)
  const linearized = LINEARIZED_COUNT.exec(head.slice(0, 1024))
  if (linearized) return Number(linearized[1]) || undefined
  const ends = head + bytes.read(Math.max(END_BYTES, bytes.length - END_BYTES), END_BYTES)
  const streams = ends.match(CONTENT_STREAM)?.length ?? 0
  return countInTree(ends) || Math.round((streams * bytes.length) / ends.length) || undefined
}

/** The root of the tree has the highest count. */
function countInTree(objects: string): number {
  return objects
    .split('endobj')
    .filter((object) => PAGE_TREE.test(object))
    .reduce((most, node) => Math.max(most, Number(COUNT.exec(node)?.[1] ?? 0)), 0)
}
