import { isDeepStrictEqual } from 'node:util'
import { parse, stringify, type TomlError } from 'smol-toml'
import { InputError } from '../../core/input-error.js'
import { type Fields, fields } from '../../formats/json.js'
import type { Edit } from './installer.js'

export function parseToml(file: string, text = ''): Fields {
  try {
    // A copy, so that tables compare equal to plain objects.
    return structuredClone(parse(text.replace(/^\uFEFF/, ''), { integersAsBigInt: 'asNeeded' }))
  } catch (error) {
    throw new InputError(`${file} is not valid TOML (line ${(error as TomlError).line}).`)
  }
}

/**
 * The table `[parent.name]` in the user's TOML settings. Keys that the user or the host added to it stay until it is
 * removed. It has no end marker, since a host that rewrites the file may put its own tables before one.
 */
export function tomlTable(file: string, what: string, [parent, name]: [string, string], values: Fields): Edit {
  const key = (word: string) => `[ \\t]*["']?${word}["']?[ \\t]*`
  const header = `[ \\t]*\\[${key(parent)}\\.${key(name)}[.\\]].*`
  // Comments after its last key belong to what follows.
  const body = String.raw`(?:(?:\r?\n[ \t]*(?:#.*)?)*\r?\n[ \t]*[^\s#[].*)*`
  const tables = new RegExp(String.raw`(?:^|(?<=\n)\r?\n|(?<=[\n\uFEFF]))${header}${body}(?:\r?\n)?`, 'g')

  function split(text: string) {
    const { [parent]: siblings, ...others } = parseToml(file, text)
    const { [name]: ours, ...theirs } = fields(siblings)
    return { ours, rest: [others, theirs] }
  }

  /** Text is cut by pattern, so the parser has the last word on whether only our table changed. */
  function checked(before: string, after: string, ours: Fields | undefined): string {
    const expected = { ...split(before), ours }
    try {
      if (isDeepStrictEqual(split(after), expected)) return after
    } catch {
      // The edit broke the file, which is told below.
    }
    throw new InputError(`Cannot edit ${parent}.${name} in ${file} safely. Write each ${parent} entry as a [table].`)
  }

  return {
    file,
    what,
    add(text = '') {
      const { ours } = split(text)
      const merged = { ...fields(ours), ...values }
      if (isDeepStrictEqual(ours, merged)) return text
      const rest = ours === undefined ? text : text.replace(tables, '')
      const table = `${rest === '' ? '' : '\n'}${stringify({ [parent]: { [name]: merged } }).trimEnd()}\n`
      return checked(text, rest + (text.includes('\r\n') ? table.replaceAll('\n', '\r\n') : table), merged)
    },
    remove: (text) =>
      split(text).ours === undefined ? text : checked(text, text.replace(tables, ''), undefined) || undefined,
  }
}
