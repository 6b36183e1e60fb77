const MOST_WORDS = 20

/** A text with the words of a query marked. */
export function Marked({ text, query }: { text: string; query: string }) {
  // Letters and digits only, so that nothing of the query is read as a pattern.
  const words = query.match(/[\p{L}\p{N}]+/gu)?.slice(0, MOST_WORDS)
  if (!words) return <>{text}</>
  const stems = words.map((word) => word.replace(/^(.{3,})s$/, '$1s?')).sort((a, b) => b.length - a.length)
  const parts = text.split(new RegExp(`(?<![a-z])(${stems.join('|')})`, 'iu'))
  return <>{parts.map((part, index) => (index % 2 === 0 ? part : <mark key={index}>{part}</mark>))}</>
}
