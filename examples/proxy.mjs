// A chat through the proxy. Start that first, with a low trigger so that it compacts soon:
//
//   threadkeep serve --upstream https://api.openai.com/v1 --trigger 4k
//   OPENAI_API_KEY=… node examples/proxy.mjs
import OpenAI from 'openai'

// The base URL is the only change.
const client = new OpenAI({ baseURL: process.env.PROXY_URL ?? 'http://127.0.0.1:8484/v1' })
const model = process.env.MODEL ?? 'gpt-5-mini'

const cities = 'Lyon Porto Ghent Turin Basel Graz Leeds Malmö Split Brno Cork Bergen Bilbao Gdańsk'.split(' ')
const messages = []
for (const city of cities) {
  const rule = messages.length === 0 ? 'Always answer in French. ' : ''
  messages.push({ role: 'user', content: `${rule}Plan a weekend in ${city}, in about 300 words.` })
  const { data, response } = await client.chat.completions.create({ model, messages }).withResponse()
  const { message } = data.choices[0]
  messages.push(message)
  const status = response.headers.get('x-threadkeep-status')
  console.log(`${city}: ${status}, ${data.usage.prompt_tokens} tokens sent. ${message.content.slice(0, 50)}…`)
}
