import { expect, test } from 'vitest'
import { baseUrlOf, parseUpstreams, routeTo } from './upstreams.js'

const upstreams = parseUpstreams(['https://a.test', 'b=https://b.test/api/v1/', 'c=http://c.test:81/v1beta/openai'])

test.each([
  ['/v1/messages', 'https://a.test/v1/messages'],
  ['/bb/v1', 'https://a.test/bb/v1'],
  ['/b/v1/responses', 'https://b.test/api/v1/responses'],
  ['/b/responses', 'https://b.test/api/v1/responses'],
  ['/b/v1beta', 'https://b.test/api/v1/v1beta'],
  ['/c/chat/completions', 'http://c.test:81/v1beta/openai/chat/completions'],
  ['', 'https://a.test/'],
])('%s leads to %s', (path, url) => {
  const route = routeTo(upstreams, path)
  expect(`${route?.upstream.origin}${route?.path}`).toBe(url)
})

test('gives each client a base URL that ends as its old one did', () => {
  expect(upstreams.map((each) => baseUrlOf('http://p', each))).toEqual(['http://p/b/v1', 'http://p/c', 'http://p'])
})

test.each([
  [['a.test'], 'must be a URL'],
  [['localhost:11434'], 'must be a URL'],
  [['https://me:secret@a.test'], 'no password'],
  [['https://a.test/?key=secret'], 'no password or query'],
  [['key=https://a.test'], 'cannot be named'],
  [['https://a.test', 'https://b.test'], 'a name of its own'],
])('refuses %j', (texts, message) => {
  expect(() => parseUpstreams(texts)).toThrow(message)
  expect(() => parseUpstreams(texts)).not.toThrow('secret')
})
