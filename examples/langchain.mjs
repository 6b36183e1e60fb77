// ANTHROPIC_API_KEY=… node examples/langchain.mjs
import { ChatAnthropic } from '@langchain/anthropic'
import { createAgent } from 'langchain'
import { threadkeepMiddleware } from 'threadkeep/langchain'

const agent = createAgent({
  model: new ChatAnthropic('claude-haiku-4-5'),
  middleware: [
    threadkeepMiddleware({
      trigger: 2000, // So that this short chat compacts. The default is 70% of the window.
      onCompaction: ({ tokensBefore, tokensAfter }) =>
        console.log(`Compacted ${tokensBefore} tokens to ${tokensAfter}.`),
    }),
  ],
})

const topics = ['tides', 'glaciers', 'volcanoes', 'monsoons', 'deserts', 'reefs', 'caves', 'rivers']
let messages = [{ role: 'user', content: 'Always end your reply with the word "Over".' }]
for (const topic of topics) {
  const state = await agent.invoke({
    messages: [...messages, { role: 'user', content: `Explain ${topic} in 300 words.` }],
  })
  messages = state.messages
  console.log(`${topic}: …${messages.at(-1).text.slice(-40)}`)
}
