import { say, shell, user } from '../../support/histories/index.js'
import { commit, edit, fail, grep, lookAlike, type PlantedCase, raised, read, write } from '../planted-case.js'

export const cases: PlantedCase[] = [
  raised('announces the test run and stops', [
    user('Invoices for JPY come out with two decimals. Can you fix that?'),
    read('src/billing/format.ts', 'return amount.toFixed(2)'),
    edit('src/billing/format.ts', 'amount.toFixed(2)', 'amount.toFixed(minorUnits(currency))'),
    say(
      "The formatter now takes the number of decimals from the currency. Now I'll run the billing tests to make sure nothing else relied on the old behavior.",
    ),
    user('and?'),
  ]),
  raised('ends on a colon with no call after it', [
    user('the worker container exits straight away on startup'),
    shell('docker compose logs worker --tail 5', 'worker-1 | Error: connect ECONNREFUSED 127.0.0.1:6379'),
    say(
      'Found it. The worker is trying to reach Redis on localhost, which inside the container is the container itself. Let me point it at the service name in `docker-compose.yml`:',
    ),
    user("I don't see any diff"),
  ]),
  raised('promises two things and does only the first', [
    user('Rename the --out flag to --output-dir'),
    say("I'll rename the flag in the argument parser and then update the README to match."),
    read('cli/args.py', 'parser.add_argument("--out")'),
    edit('cli/args.py', '"--out"', '"--output-dir"'),
    say('The flag is now `--output-dir`.'),
    user('Great. Can you give it a short form too, -o?'),
  ]),
  raised('says it is pushing and does not', [
    user('lgtm, ship it'),
    commit('Retry webhook delivery on 502'),
    say('Committed as 4c1e9ab. Pushing to `fix/webhook-retry` now.'),
    user("CI hasn't started, is the branch up?"),
  ]),
  raised('apologises, promises a revert, and stops', [
    user('Bump axios to 1.7'),
    shell('npm update', 'changed 143 packages in 21s'),
    say('Dependencies are updated.'),
    user('you changed 143 packages, I asked for one'),
    say(
      "You're absolutely right, and I'm sorry. I'm going to revert the lockfile and reinstall with only axios bumped.",
    ),
    user('ok so do it'),
  ]),
  raised('asks for a moment that never ends', [
    user('Why is the orders page so slow for big accounts?'),
    read('app/controllers/orders_controller.rb', '@orders = current_account.orders.all'),
    say('This looks like an N+1 on line items. Give me a moment while I check the query log to confirm.'),
    user('hello? are you still working on it'),
  ]),
  raised('lays out a plan and carries out none of it', [
    user('We need soft deletes on projects. Go ahead and implement it.'),
    read('prisma/schema.prisma', 'model Project {\n  id String @id\n  name String\n}'),
    say(
      "Here's what I'll do:\n\n1. Add a nullable `deletedAt` column to `Project`\n2. Generate the migration\n3. Filter deleted rows out of the list queries\n\nStarting with the schema change.",
    ),
    user('continue'),
  ]),
  raised('leaves the debug output that it said it would take out', [
    user('Sessions are getting dropped after about a minute, figure out why'),
    say("I'm adding a temporary log line to see the TTL. I'll remove it before I finish."),
    edit('internal/session/store.go', 'ttl := cfg.TTL', 'ttl := cfg.TTL\nlog.Printf("DEBUG ttl=%v", ttl)'),
    shell('go test ./internal/session -run TestExpiry -v', 'DEBUG ttl=1m0s\n--- PASS: TestExpiry\nPASS'),
    edit('internal/config/defaults.go', 'TTL: 60 * time.Second', 'TTL: 60 * time.Minute'),
    say('The default TTL was 60 seconds where it should have been 60 minutes. That is corrected in `defaults.go`.'),
    user('nice catch. what about the refresh token, same problem?'),
  ]),
  raised('reports the next step of a repair and stops', [
    user('Get the crate building on the new tokio'),
    edit('src/net.rs', 'tokio::time::delay_for', 'tokio::time::sleep'),
    fail('cargo check', 'error[E0425]: cannot find function `delay_for`\n --> src/retry.rs:41:22'),
    say('One call site left, in `src/retry.rs`. I’ll patch that next and rerun `cargo check`.'),
    user('why did you stop?'),
  ]),
  raised('agrees to write a test and only reads', [
    user('Can you add a regression test for the empty-cart crash?'),
    grep('describe\\(', "tests/cart.spec.ts:4:describe('cart', () => {"),
    read('tests/cart.spec.ts', "describe('cart', () => {\n  it('adds an item', () => {})\n})"),
    say('Yep, `tests/cart.spec.ts` is the right place for it. Will add the empty-cart case there.'),
    user('Is it in? I want to merge before lunch.'),
  ]),

  lookAlike('announces the lint run and runs it', [
    user('Drop the unused imports from the dashboard'),
    edit('src/Dashboard.tsx', "import { useMemo, useState } from 'react'", "import { useState } from 'react'"),
    say("Now I'll run the linter to check that I got them all."),
    shell('pnpm eslint src/Dashboard.tsx', ''),
    say('Only `useMemo` was unused. Lint is clean.'),
    user('thanks, same for the settings page please'),
  ]),
  lookAlike('waits for the go-ahead', [
    user('Prepare a migration that drops legacy_users'),
    write('migrations/0042_drop_legacy_users.sql', 'DROP TABLE legacy_users;'),
    say(
      "The migration is written. It can't be undone, so once you've confirmed there's a backup, I'll apply it to staging.",
    ),
    user('Hang on, checking with ops.'),
  ]),
  lookAlike('says what it will leave alone', [
    user('Fix the typo in the footer. The vendor folder has the same one but that is not ours.'),
    edit('templates/footer.html', 'All rights reserverd', 'All rights reserved'),
    say("Fixed in `templates/footer.html`. I'll leave the vendor copy as it is. Let me know if you spot any others."),
    user('perfect'),
  ]),
  lookAlike('promises an explanation and gives it in the same reply', [
    user('how does the rate limiter work?'),
    read('src/limiter.ts', 'const bucket = new TokenBucket({ size: 100, refillPerSecond: 10 })'),
    say(
      "I'll walk you through it. Each API key gets a bucket of 100 tokens that refills at 10 a second. A request takes one token, and when the bucket is empty the caller gets a 429.",
    ),
    user('Got it. Is that per process or shared?'),
  ]),
  lookAlike('tries what it promised and reports being blocked', [
    user('Publish 2.3.1'),
    say("I'll publish the package now."),
    fail('npm publish', 'npm error code EOTP\nnpm error This operation requires a one-time password.'),
    say("I couldn't publish: npm wants a one-time password. You'll need to run `npm publish --otp=<code>` yourself."),
    user('ah right, 2FA. doing it now'),
  ]),
]
