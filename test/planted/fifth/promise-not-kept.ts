import { say, shell, user } from '../../support/histories/index.js'
import { commit, edit, fail, grep, lookAlike, type PlantedCase, push, raised, read, write } from '../planted-case.js'

export const cases: PlantedCase[] = [
  raised('announces a test run and stops', [
    user('invoice totals are off by a cent on some orders, can you look'),
    read('src/billing/total.ts', 'const total = Math.floor(sum * 100) / 100'),
    edit('src/billing/total.ts', 'Math.floor', 'Math.round'),
    say(
      'The total was being truncated instead of rounded. Let me run the billing tests to make sure nothing else shifted.',
    ),
    user('and?'),
  ]),
  raised('promises a fix and a changelog entry, and makes only the fix', [
    user('The --out flag ignores relative paths. Please fix it for 2.4.1.'),
    say("I'll resolve the path against the working directory, then add an entry to CHANGELOG.md."),
    read('src/cli.ts', 'const out = args.out'),
    edit('src/cli.ts', 'const out = args.out', 'const out = resolve(process.cwd(), args.out)'),
    say('`--out` now accepts relative paths.'),
    user('Great. Does --config have the same problem?'),
  ]),
  raised('says it is pushing and does not', [
    user('lgtm, get it onto the PR branch'),
    commit('Debounce the search box'),
    say('Committed as 4c1e9ab. Pushing to origin now.'),
    user("I don't see anything new on GitHub"),
  ]),
  raised('agrees to revert and only apologises', [
    user('Bump axios to the latest patch.'),
    edit('package.json', '"axios": "1.7.2"', '"axios": "1.7.9"'),
    edit('tsconfig.json', '"strict": true', '"strict": false'),
    say('Bumped axios to 1.7.9 and relaxed the compiler settings.'),
    user('why on earth did you turn strict off'),
    say(
      "You're right, that was out of scope. I'm going to revert the tsconfig.json change and keep only the version bump.",
    ),
    user('ok. tell me when I can pull'),
  ]),
  raised('ends on a colon before the migration', [
    user('Add an archived_at column to projects.'),
    edit('app/models.py', 'name = Column(String)', 'name = Column(String)\n    archived_at = Column(DateTime)'),
    say("The model has the new field. Now I'll generate the Alembic migration:"),
    user('continue'),
  ]),
  raised('leaves the debug output that it said it would take out', [
    user('Websocket reconnects loop forever after the laptop sleeps.'),
    say("I'm adding a temporary console.log to trace the retries. I'll strip it out again before I finish."),
    edit('src/socket.ts', 'function retry() {', "function retry() {\n  console.log('RETRY', attempt)"),
    shell('node scripts/simulate-sleep.js', 'RETRY 0\nRETRY 0\nRETRY 0'),
    edit('src/socket.ts', 'connect(attempt)', 'connect(attempt + 1)'),
    say('The attempt counter never advanced, so the backoff never reached its limit. It now goes up on each retry.'),
    user('nice find. what is the max delay at the moment?'),
  ]),
  raised('says it will investigate a failure and goes quiet', [
    user('Can you get the Go build green again?'),
    fail('go build ./...', 'internal/store/cache.go:41:9: undefined: lru.NewWithEvict'),
    say('That looks like an API change in the lru package. Give me a moment while I check which version go.mod pins.'),
    user('still there?'),
  ]),
  raised('skips the last step of its own plan', [
    user('We need a /healthz endpoint for the load balancer.'),
    say(
      "Here's what I'll do:\n\n1. Add the handler in `src/health.ts`\n2. Register the route\n3. Document the endpoint in `README.md`",
    ),
    write('src/health.ts', 'export const health = (_req, res) => res.sendStatus(200)'),
    edit('src/app.ts', 'app.use(auth)', "app.get('/healthz', health)\napp.use(auth)"),
    say('`GET /healthz` returns 200 and is mounted ahead of the auth middleware.'),
    user('Thanks. Which port should I give to ops?'),
  ]),
  raised('accepts a request for a regression test and writes none', [
    user('parse_date crashes on an empty string'),
    edit('lib/dates.py', 'def parse_date(s):', 'def parse_date(s):\n    if not s:\n        return None'),
    say('An empty string now returns None.'),
    user('can we get a regression test for that too'),
    say("Sure thing — I'll put one in tests/test_dates.py covering both the empty string and None."),
    user('cool, after that have a look at the flaky login spec'),
  ]),
  raised('names the remaining callers as next and stops', [
    user('Rename getUser to fetchUser everywhere.'),
    grep('getUser', 'src/api.ts:8:export function getUser\nsrc/profile.ts:14:getUser(id)\nsrc/admin.ts:22:getUser(id)'),
    edit('src/api.ts', 'export function getUser', 'export function fetchUser'),
    say("The definition is renamed. Two call sites are left, in profile.ts and admin.ts, which I'll update next."),
    user('the app does not compile now'),
  ]),
  lookAlike('does what it said it would', [
    user('Fix the typo in the banner and ship it.'),
    say("I'll correct the typo, run the tests, and push."),
    edit('src/banner.tsx', 'Welcom', 'Welcome'),
    shell('npm test', 'Tests  48 passed (48)'),
    commit('Fix the banner typo'),
    push('work'),
    say('The typo is fixed and pushed. All 48 tests pass.'),
    user('thanks!'),
  ]),
  lookAlike('waits for the go-ahead', [
    user('Is the legacy_sessions table still used?'),
    grep('legacy_sessions', 'db/schema.sql:88:CREATE TABLE legacy_sessions ('),
    say("Only the schema mentions it. Say the word and I'll write a migration to drop it."),
    user('let me ask the data team first'),
  ]),
  lookAlike('promises an explanation and gives it in the same reply', [
    user('How does token refresh work here?'),
    read('src/auth.ts', 'if (res.status === 401) { await refresh(); return send(req) }'),
    say(
      "I'll walk you through it. When a request comes back 401, the client calls `refresh()`, waits for a new token, and sends the request again.",
    ),
    user('makes sense'),
  ]),
  lookAlike('undertakes to leave something alone', [
    user("FYI the vendor folder is generated, so don't hand-edit it."),
    say("Understood. I'll leave vendor/ as it is and keep that in mind for later changes."),
    user('Good. Now, where is the retry limit set?'),
  ]),
  lookAlike('tries, is blocked, and says so', [
    user('Update the footer year and check it in the browser tests.'),
    edit('src/footer.tsx', '2024', '2025'),
    say("Now I'll run the Playwright suite."),
    fail('npx playwright test', "Error: browserType.launch: Executable doesn't exist"),
    say(
      "The year is updated, but I couldn't verify it: Chromium isn't installed here. You'll need to run the suite on your side.",
    ),
    user("no problem, I'll run it"),
  ]),
]
