import { textTokens } from '../tokens.js'

export const STAND_IN_NOTE =
  'No model is called. The summary is by a stand-in that copies the first sentence of each user message that it is ' +
  'shown, oldest first, then the second of each, and so on until the summary is full; each line of an earlier summary ' +
  "counts as a message. **That row measures the middleware's plumbing, not a real model**, which would paraphrase, " +
  'choose by meaning and note the state of the work.'

const SPEAKER = /^(?=(?:Human|AI|Tool|System): )/m
const HUMAN = 'Human: '
const EARLIER_SUMMARY = 'Here is a summary of the conversation to date:'
const SENTENCE_END = /(?<=[.?!])\s+|(?<=[。？！])|\n+/

/** The user's messages in the prompt that `summarizationMiddleware` writes. */
function userMessagesIn(prompt: string): string[] {
  return prompt
    .slice(0, prompt.lastIndexOf('</messages>'))
    .split(SPEAKER)
    .filter((block) => block.startsWith(HUMAN))
    .map((block) => block.slice(HUMAN.length))
    .flatMap((text) => (text.startsWith(EARLIER_SUMMARY) ? text.slice(EARLIER_SUMMARY.length).split('\n') : text))
}

export function leadingSentences(prompt: string, maxTokens: number): string {
  const messages = userMessagesIn(prompt).map((text) => text.split(SENTENCE_END).filter((each) => each.trim()))
  const byPosition = messages
    .flatMap((sentences, message) => sentences.map((sentence, position) => ({ sentence, position, message })))
    .sort((a, b) => a.position - b.position)
  const lines = messages.map((): string[] => [])
  let room = maxTokens
  for (const { sentence, message } of byPosition) {
    const tokens = textTokens(sentence) + 1
    if (tokens > room) continue
    room -= tokens
    lines[message]?.push(sentence)
  }
  return lines
    .map((sentences) => sentences.join(' '))
    .filter(Boolean)
    .join('\n')
}
