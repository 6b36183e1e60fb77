import { type Context, Hono } from 'hono'
import { z } from 'zod'
import { storedBriefing } from '../../service/overview/briefings.js'
import { wholeEntry } from '../../service/overview/log-page.js'
import { listRows } from '../../service/overview/rows.js'
import { namedHits } from '../../service/overview/search.js'
import { readSettings } from '../../service/settings.js'
import { invalid } from '../errors.js'
import type { Service } from '../service.js'

/** In the query, since an id may be anything, and a path cannot hold "." or "..". */
const id = z.string()
const whole = z.coerce.number().pipe(z.int32().min(0))
const pageSize = z.coerce.number().pipe(z.int().min(1).max(200))
const words = z
  .string()
  .max(2000)
  .transform((text) => text.replaceAll('\0', ' '))

function queryOf<Shape extends z.ZodRawShape>(context: Context, shape: Shape) {
  const parsed = z.object(shape).safeParse(context.req.query())
  if (parsed.success) return parsed.data
  throw invalid(parsed.error)
}

/** What only the dashboard reads. It changes with the dashboard, and is not in the OpenAPI document. */
export function dashboardApi({ store, folding, home }: Service): Hono {
  return new Hono()
    .get('/list', async (context) => {
      const { q, ...query } = queryOf(context, {
        q: words.optional(),
        kind: z.enum(['channel', 'agent', 'app']).optional(),
        order: z.enum(['recent', 'fill']).default('recent'),
        offset: whole.default(0),
        limit: pageSize.default(50),
      })
      return context.json(await listRows(store, { ...query, text: q }, readSettings(home)))
    })
    .get('/search', async (context) => {
      const query = queryOf(context, { id: id.optional(), q: words, cursor: z.string().optional() })
      return context.json(await namedHits(store, query.id, query.q, query.cursor))
    })
    .get('/view', async (context) => context.json(await folding.view(queryOf(context, { id }).id)))
    .get('/log', async (context) => {
      const query = queryOf(context, { id, from: whole, count: pageSize })
      return context.json(await folding.log(query.id, query.from, query.count))
    })
    .get('/entry', async (context) => {
      const { ref, position, ...query } = queryOf(context, { id, ref: whole.optional(), position: whole.default(0) })
      return context.json(await wholeEntry(store, query.id, ref === undefined ? { position } : { ref }))
    })
    .get('/briefing', async (context) => {
      const query = queryOf(context, { id, number: whole })
      return context.json({ text: await storedBriefing(store, query.id, query.number) })
    })
    .get('/preview', async (context) => context.json(await folding.preview(queryOf(context, { id }).id)))
}
