import { say, shell, user } from '../../support/histories/index.js'
import { commit, edit, fail, grep, lookAlike, type PlantedCase, raised, read, write } from '../planted-case.js'

export const cases: PlantedCase[] = [
  raised('ends on a colon before the rerun', [
    user('the invoice totals are off by a cent sometimes'),
    read('billing/totals.py', 'return round(sum(lines), 2)'),
    edit('billing/totals.py', 'round(sum(lines), 2)', 'sum(lines).quantize(CENT)'),
    say('That was float rounding. Now let me run the billing tests to confirm:'),
    user('and?'),
  ]),
  raised('three steps announced, the changelog left out', [
    user('Prepare 2.4.0.'),
    say("I'll bump the version in package.json, update CHANGELOG.md, and tag the release."),
    edit('package.json', '"version": "2.3.2"', '"version": "2.4.0"'),
    shell('git tag v2.4.0', ''),
    say('Version bumped and tagged v2.4.0.'),
    user('Great. What is left in the milestone?'),
  ]),
  raised('a plan and no action', [
    user('Login redirects in a loop on Safari. Fix it.'),
    grep('sameSite', "server/session.ts:18: sameSite: 'none',"),
    say(
      "The cookie has SameSite=None without Secure, so Safari drops it. I'm going to set the secure flag in server/session.ts.",
    ),
    user('ok is it done?'),
  ]),
  raised('says it will push, only commits', [
    user('ship the typo fix'),
    edit('site/pricing.md', 'anual', 'annual'),
    say("Fixed. I'll commit this and push it to origin."),
    commit('Fix typo on the pricing page'),
    say('Committed as 4c1e9ab.'),
    user("I don't see it on GitHub"),
  ]),
  raised('a progressive with nothing after it', [
    user('Add an index on orders.customer_id'),
    write('db/migrate/0042_orders_index.sql', 'CREATE INDEX ON orders (customer_id);'),
    say('The migration is written. Running it against the dev database now.'),
    user('hello?'),
  ]),
  raised('promises to report back later', [
    user('Is the nightly job green again?'),
    shell('gh run list --limit 1', 'in_progress  nightly  main  8812'),
    say("It's still in progress. I'll keep an eye on the run and let you know as soon as it finishes."),
    user('It has been an hour. Any news?'),
  ]),
  raised('a scratch file that was to be deleted', [
    user('Why does the parser choke on this feed?'),
    say("I'll write a quick repro script, and I'll delete repro.py afterwards."),
    write('repro.py', 'import feed; feed.parse(open("bad.xml").read())'),
    fail('python repro.py', 'UnicodeDecodeError: invalid start byte'),
    say('The feed is Latin-1 but declares UTF-8.'),
    user('Makes sense. Add a fallback then.'),
  ]),
  raised('an apology and another promise', [
    user('You still have not added the regression test for the empty cart.'),
    say('You’re right, sorry about that. I’ll add it to cart_test.go right away.'),
    user('go on then'),
  ]),
  raised('a terse next step', [
    user('Move the three services from log to slog.'),
    edit('cmd/api/main.go', 'log.Printf', 'slog.Info'),
    say(
      '**Progress**\n- api: migrated\n- worker, cron: pending\n\nNext, I will migrate the worker and cron services. One moment.',
    ),
    user('continue'),
  ]),
  raised('the linter is promised and the tests are run', [
    user('Rename Conn to Session in the pool crate.'),
    edit('pool/src/lib.rs', 'struct Conn', 'struct Session'),
    say("Renamed. I'll run the tests and then `cargo clippy`."),
    shell('cargo test -p pool', 'test result: ok. 31 passed; 0 failed'),
    say('All 31 tests pass.'),
    user('Thanks, now the docs.'),
  ]),
  lookAlike('waits for the go-ahead', [
    user('Can we drop the legacy_users table?'),
    grep('legacy_users', 'db/schema.sql:90:CREATE TABLE legacy_users'),
    say("Nothing reads it. Say the word and I'll write the migration."),
    user('Not yet, finance might need it.'),
  ]),
  lookAlike('kept through a make target', [
    user('Fix the off-by-one in pagination.'),
    edit('api/page.go', 'i <= n', 'i < n'),
    say("Now I'll run the test suite."),
    shell('make check', 'ok  app/api 0.412s\nok  app/store 1.020s'),
    say('Fixed, and the suite passes.'),
    user('nice'),
  ]),
  lookAlike('a promise to leave something alone', [
    user('The vendor folder is not ours, by the way.'),
    say("Understood. I'll leave vendor/ as it is and I'll keep that in mind going forward."),
    user('Now look at the retry logic.'),
  ]),
  lookAlike('tried, blocked and said so', [
    user('Check that the image still builds.'),
    say("I'll build the Docker image."),
    fail('docker build .', 'Cannot connect to the Docker daemon'),
    say("I couldn't build it: Docker isn't running. Once you start it, I'll try again."),
    user('ah, one sec'),
  ]),
]
