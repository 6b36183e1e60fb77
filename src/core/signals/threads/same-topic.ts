import { topicWords } from './topic.js'

/** Two names are on one topic where they share this many words, and this much of the longer one. */
const SHARED = { words: 2, share: 0.5 }

/** Threads grouped by the words of their names, in the order given. Each joins the first group whose head it is like. */
export function groupByTopic<Named extends { name: string }>(threads: readonly Named[]): Named[][] {
  const groups: { words: Set<string>; members: Named[] }[] = []
  const groupsWith = new Map<string, typeof groups>()
  for (const thread of threads) {
    const words = topicWords(thread.name)
    const shared = new Map<(typeof groups)[number], number>()
    for (const word of words)
      for (const group of groupsWith.get(word) ?? []) shared.set(group, (shared.get(group) ?? 0) + 1)
    const [alike] =
      [...shared].find(
        ([group, count]) => count >= SHARED.words && count >= SHARED.share * Math.max(words.size, group.words.size),
      ) ?? []
    if (alike) alike.members.push(thread)
    else {
      const group = { words, members: [thread] }
      groups.push(group)
      for (const word of words) groupsWith.set(word, [...(groupsWith.get(word) ?? []), group])
    }
  }
  return groups.map(({ members }) => members)
}
