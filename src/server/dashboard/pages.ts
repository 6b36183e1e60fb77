import { readFile } from 'node:fs/promises'
import { join } from 'node:path'
import { Hono } from 'hono'
import { etag } from 'hono/etag'
import { builtFile } from '../built-file.js'

const FILES = {
  '/': ['index.html', 'text/html'],
  '/assets/app.js': ['app.js', 'text/javascript'],
  '/assets/app.css': ['app.css', 'text/css'],
  '/assets/icon.svg': ['icon.svg', 'image/svg+xml'],
} as const

/** The page writes conversation text only as text. Should that ever fail, the browser still runs and loads none of it. */
const POLICY = [
  "default-src 'none'",
  "script-src 'self'",
  "style-src 'self'",
  "img-src 'self'",
  "connect-src 'self'",
  "base-uri 'none'",
  "form-action 'none'",
  "frame-ancestors 'none'",
  "require-trusted-types-for 'script'",
  "trusted-types 'none'",
].join('; ')

/** The dashboard's files. They hold no data, and so need no token. */
export function dashboardPages(): Hono {
  const folder = builtFile('web')
  const app = new Hono()
  for (const [path, [name, type]] of Object.entries(FILES))
    app.get(path, etag(), async (context) =>
      context.body(await readFile(join(folder, name), 'utf8'), 200, {
        'content-type': `${type}; charset=utf-8`,
        'cache-control': 'no-cache',
        'content-security-policy': POLICY,
        'referrer-policy': 'no-referrer',
        'x-content-type-options': 'nosniff',
      }),
    )
  return app
}
