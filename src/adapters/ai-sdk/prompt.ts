import { isUrl } from '../../formats/attachment.js'
import { type Fields, fields, objects, string } from '../../formats/json.js'

const HAS_FILE = /^(?:reasoning-)?file$/

/** A cut is kept as JSON, and a model takes a file's address only as a `URL`. */
export function withUrls(holder: Fields): Fields {
  const { type, data, content, output } = holder
  if (Array.isArray(content)) return { ...holder, content: objects(content).map(withUrls) }
  if (type === 'tool-result' && fields(output).type === 'content')
    return { ...holder, output: { ...fields(output), value: objects(fields(output).value).map(withUrls) } }
  if (!HAS_FILE.test(string(type) ?? '')) return holder
  if (typeof data === 'string') return isUrl(data) ? { ...holder, data: new URL(data) } : holder
  const { url } = fields(data)
  return typeof url === 'string' ? { ...holder, data: { ...fields(data), url: new URL(url) } } : holder
}
