import { call, type Step, say, shell, system, user } from '../../support/histories/script.js'

const trace = (seed: number, lines: number) =>
  Array.from(
    { length: lines },
    (_, line) =>
      `09:${10 + (line % 50)}:0${seed % 10} POST /checkout 200 ${310 + ((seed * 37 + line * 113) % 2400)}ms pool_wait=${(seed * line * 17) % 1900}ms node=web-${line % 4}`,
  ).join('\n')
const source = (name: string, lines: number) =>
  Array.from(
    { length: lines },
    (_, line) => `export const ${name}Step${line} = (cart: Cart) => apply(cart, rules[${line}])`,
  ).join('\n')

const logs = (seed: number, lines = 70) =>
  shell(`kubectl logs deploy/web-${seed % 4} --since=${seed * 5}m`, trace(seed, lines))
const read = (name: string, lines = 90) => call('read_file', { path: `src/checkout/${name}.ts` }, source(name, lines))
const edit = (path: string) =>
  call('edit_file', { path, old_string: 'apply(cart', new_string: 'await apply(cart' }, 'Edited.')
const passing = shell('npm test', 'Test Files  14 passed (14)\nTests  212 passed (212)')

export const STORY_WINDOW = 24_000

/** An invented morning with a coding agent. Each part but the last takes the context over 70% of the window. */
export const STORY: Step[][] = [
  [
    system('You are the on-call assistant of an online shop.'),
    user(
      'Checkout has been slow since this morning. Find out why. Never restart the primary database. Always run the tests before you commit.',
    ),
    logs(1),
    logs(2, 40),
    read('handler'),
    read('pool', 40),
    logs(3, 100),
    read('prices', 120),
    logs(4, 30),
    say(
      'The root cause is that `priceCart` runs one query for each item, so a large cart holds a connection for seconds and the pool runs dry.\n\nThere are two ways to fix it:\n1. Double the size of the pool\n2. Fetch all prices in one query\n\nWhich one do you want?',
    ),
    user('2'),
    read('cart', 140),
    read('discounts', 60),
    edit('src/checkout/prices.ts'),
    edit('src/checkout/handler.ts'),
    passing,
    logs(5, 60),
    say(
      '`priceCart` now fetches all prices in one query. On staging, a cart of 40 items takes 180 ms instead of 2.4 s.',
    ),
  ],
  [
    user("Good. Don't add any new dependencies. Now check that discounts still apply to each item."),
    read('discounts', 130),
    read('coupons', 50),
    read('tax', 110),
    logs(6, 50),
    edit('src/checkout/discounts.ts'),
    passing,
    shell(
      'git commit -am "Fetch prices in one query"',
      '[fix/checkout-latency 4be19c2] Fetch prices in one query\n 3 files changed, 41 insertions(+), 18 deletions(-)',
    ),
    say(
      'Discounts still apply to each item. I chose a sorted list over a map because coupons depend on the order of the items. That is committed as 4be19c2.',
    ),
    user('Separately, the pager alert for the pool never fired. Look into the alert rules.'),
    call('read_file', { path: 'ops/alerts.yaml' }, source('alert', 150)),
    logs(7, 110),
    logs(8, 40),
    logs(9, 90),
    edit('ops/alerts.yaml'),
    say(
      'The alert never fired because it averages `pool_wait` over an hour. It now uses the 95th percentile over five minutes.',
    ),
  ],
  [
    user('Back to checkout: load test it with large carts. Keep the load under 200 requests a second.'),
    read('load', 100),
    logs(10, 90),
    logs(11, 120),
    read('fixtures', 70),
    logs(12, 60),
    logs(13, 100),
    read('report', 110),
    logs(14, 50),
    say('At 180 requests a second with carts of 40 items, **p95 is 210 ms** and no request waits for a connection.'),
  ],
  [
    user('Nice. Add a cache for the tax rates too, then commit it.'),
    read('tax', 130),
    read('rates', 150),
    edit('src/checkout/tax.ts'),
    logs(15, 90),
    shell(
      'git commit -am "Cache tax rates"',
      '[fix/checkout-latency 91d07aa] Cache tax rates\n 1 file changed, 12 insertions(+), 2 deletions(-)',
    ),
    say(
      'Tax rates are now cached for ten minutes, which takes another **35 ms** off each checkout. Committed as `91d07aa`.',
    ),
    user('Write up the incident for the status page.'),
  ],
]
