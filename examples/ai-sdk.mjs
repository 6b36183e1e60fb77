// ANTHROPIC_API_KEY=… node examples/ai-sdk.mjs
import { anthropic } from '@ai-sdk/anthropic'
import { generateText, wrapLanguageModel } from 'ai'
import { threadkeep } from 'threadkeep/ai-sdk'

const model = wrapLanguageModel({
  model: anthropic('claude-haiku-4-5'),
  middleware: threadkeep({
    trigger: 2000, // So that this short chat compacts. The default is 70% of the window.
    onCompaction: ({ tokensBefore, tokensAfter }) => console.log(`Compacted ${tokensBefore} tokens to ${tokensAfter}.`),
  }),
})

const topics = ['tides', 'glaciers', 'volcanoes', 'monsoons', 'deserts', 'reefs', 'caves', 'rivers']
const messages = [{ role: 'user', content: 'Always end your reply with the word "Over".' }]
for (const topic of topics) {
  messages.push({ role: 'user', content: `Explain ${topic} in 300 words.` })
  const { text, response } = await generateText({ model, messages })
  messages.push(...response.messages)
  console.log(`${topic}: …${text.slice(-40)}`)
}
