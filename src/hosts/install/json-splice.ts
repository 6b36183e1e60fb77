// jsonc-parser's own `modify` reformats the lines that it touches, and drops a comment next to what it removes.
// These change only the bytes of one member, so removing what was appended gives back the same text.
import { createScanner, type Node, stripComments } from 'jsonc-parser'

const end = (node: Node) => node.offset + node.length

/** The offset of the comma that follows a member, past any comments. */
function commaAfter(text: string, member: Node): number | undefined {
  const scanner = createScanner(text, true)
  scanner.setPosition(end(member))
  scanner.scan()
  return text[scanner.getTokenOffset()] === ',' ? scanner.getTokenOffset() : undefined
}

function layout(text: string, at: Node) {
  const step = /^[ \t]+(?=")/m.exec(text)?.[0] ?? '  '
  const margin = /^[ \t]*/.exec(text.slice(text.lastIndexOf('\n', at.offset) + 1))?.[0] ?? ''
  const newline = `${text.includes('\r\n') ? '\r\n' : '\n'}${margin}`
  const print = (value: unknown, indent = '') => JSON.stringify(value, null, step).replaceAll('\n', newline + indent)
  return { step, newline, print }
}

/** Adds a last member: a property where `key` is given, and otherwise an item. */
export function appendMember(text: string, container: Node, value: unknown, key?: string): string {
  const { step, newline, print } = layout(text, container)
  const member = `${newline}${step}${key === undefined ? '' : `${JSON.stringify(key)}: `}${print(value, step)}`
  const close = end(container) - 1
  const at = text.slice(0, close).trimEnd().length
  const last = container.children?.at(-1)
  if (!last) return `${text.slice(0, at)}${member}${at === close ? newline : ''}${text.slice(at)}`
  if (commaAfter(text, last)) return `${text.slice(0, at)}${member},${text.slice(at)}`
  return `${text.slice(0, end(last))},${text.slice(end(last), at)}${member}${text.slice(at)}`
}

export const replaceValue = (text: string, node: Node, value: unknown): string =>
  text.slice(0, node.offset) + layout(text, node).print(value) + text.slice(end(node))

/** Removes a property or an item, with its comma. */
export function removeMember(text: string, member: Node): string {
  const siblings = member.parent?.children ?? []
  const previous = siblings[siblings.indexOf(member) - 1]
  const comma = commaAfter(text, member) ?? (previous && commaAfter(text, previous))
  const rest = comma === undefined ? text : text.slice(0, comma) + text.slice(comma + 1)
  const start = comma !== undefined && comma < member.offset ? member.offset - 1 : member.offset
  const [before, after] = [rest.slice(0, start), rest.slice(start + member.length)]
  const trimmed = before.trimEnd()
  const wouldJoinComment = !/^[ \t]*\r?\n/.test(after) && !stripComments(`${trimmed}0`).endsWith('0')
  return (wouldJoinComment ? before : trimmed) + after
}
