/** What lies between the first `<name>` and the closing tag after it. */
export function tagText(text: string, name: string): string | undefined {
  const start = text.indexOf(`<${name}>`)
  const end = start < 0 ? -1 : text.indexOf(`</${name}>`, start)
  return end < 0 ? undefined : text.slice(start + name.length + 2, end)
}
