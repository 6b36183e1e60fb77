// Some clients fetch more than their base URL: LangChain downloads a tokenizer to count a stream's tokens.
const { fetch } = globalThis
globalThis.fetch = (input, init) => {
  const { hostname } = new URL(input instanceof Request ? input.url : input)
  if (hostname === '127.0.0.1' || hostname === 'localhost' || hostname === '') return fetch(input, init)
  return Promise.reject(new DOMException(`A test tried to reach ${hostname}.`, 'AbortError'))
}
