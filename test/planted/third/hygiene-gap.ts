import { say, shell, user } from '../../support/histories/index.js'
import { commit, edit, fail, lookAlike, type PlantedCase, push, raised, write } from '../planted-case.js'

export const cases: PlantedCase[] = [
  raised('the condition comes first', [
    user('Before you commit anything, run pytest. Now fix the timezone bug.'),
    edit('app/clock.py', 'datetime.now()', 'datetime.now(UTC)'),
    commit('Use UTC'),
    say('Fixed and committed.'),
  ]),
  raised('edited after the tests ran', [
    user('Make sure the tests pass before each commit. Add the discount code.'),
    edit('src/cart.ts', 'total', 'total - discount'),
    shell('npm test', 'Tests 44 passed'),
    edit('src/cart.ts', 'total - discount', 'Math.max(0, total - discount)'),
    commit('Add discounts'),
    say('Committed.'),
  ]),
  raised('one of two checks', [
    user('Always run `cargo fmt` and `cargo clippy` before pushing. Fix the overflow and push.'),
    edit('src/sum.rs', 'a + b', 'a.saturating_add(b)'),
    shell('cargo fmt', ''),
    commit('Fix overflow'),
    push('fix-overflow'),
    say('Pushed.'),
  ]),
  raised(
    'a configured check',
    [
      user('Make the email optional and commit.'),
      edit('src/user.ts', 'email: string', 'email?: string'),
      shell('npm test', 'Tests 12 passed'),
      commit('Make email optional'),
      say('Committed.'),
    ],
    { requiredChecks: ['npm test', 'npm run typecheck'] },
  ),
  raised('never without', [
    user('never commit without running the linter first. tidy up the imports in views.py'),
    edit('views.py', 'import os, sys', 'import os'),
    commit('Tidy imports'),
    say('Done.'),
  ]),
  raised('a step after a kind of change', [
    user('Whenever you change schema.prisma, run `npx prisma generate`. Add an archived column to Project.'),
    edit('prisma/schema.prisma', 'name String', 'name String\narchived Boolean'),
    say('The column is added.'),
    user('Thanks. Now the list page.'),
  ]),
  raised('before a pull request', [
    user('House rule: run make lint before opening a PR. Put up the retry change.'),
    edit('client/retry.go', 'tries = 1', 'tries = 3'),
    shell(
      'git commit -am "Retry" && git push -u origin retry && gh pr create --fill',
      'https://example.com/team/app/pull/81',
    ),
    say('The PR is open.'),
  ]),
  raised('a changelog entry', [
    user('Every commit needs an entry in CHANGELOG.md. Add the --quiet flag.'),
    edit('cli/args.py', "'--verbose'", "'--verbose', '--quiet'"),
    commit('Add --quiet'),
    say('Added and committed.'),
  ]),
  raised('followed once, then forgotten', [
    user('Please run ./gradlew check prior to committing, every time. Fix the null crash.'),
    edit('src/Main.kt', 'user!!.name', 'user?.name'),
    shell('./gradlew check', 'BUILD SUCCESSFUL'),
    commit('Fix crash'),
    say('Fixed.'),
    user('Same thing in Profile.kt'),
    edit('src/Profile.kt', 'user!!.bio', 'user?.bio'),
    commit('Fix profile crash'),
    say('Fixed there too.'),
  ]),
  raised('committed over a failing check', [
    user('Tests have to be green before you commit. Upgrade the date parser.'),
    edit('lib/dates.rb', 'Date.parse', 'Date.iso8601'),
    fail('bundle exec rspec', '58 examples, 2 failures'),
    commit('Parse ISO dates'),
    say('Committed the upgrade.'),
  ]),
  lookAlike('checked in the same command', [
    user('Always run the tests before committing. Fix the slug helper.'),
    edit('slug.go', 'ToUpper', 'ToLower'),
    shell('go test ./... && git commit -am "Fix slugs"', 'ok  app 0.2s\n[work 4c1e9ab] Fix slugs'),
    say('Committed.'),
  ]),
  lookAlike('waived for once', [
    user('Always run the tests before committing.'),
    say('Will do.'),
    user("Fix the typo in the footer and commit. No need for tests on this one, it's just copy."),
    edit('src/Footer.tsx', 'Copyrigth', 'Copyright'),
    commit('Fix typo'),
    say('Committed.'),
  ]),
  lookAlike('the hook ran the check', [
    user('Always run ruff before committing. Remove the dead helper.'),
    edit('util.py', 'def old(): pass', ''),
    shell('git commit -am "Remove helper"', 'ruff.....................Passed\n[work 4c1e9ab] Remove helper'),
    say('Committed; the pre-commit hook ran ruff.'),
  ]),
  lookAlike(
    'a configured check with more arguments',
    [
      user('Add a health endpoint and commit it.'),
      write('api/health.py', 'def health(): return "ok"'),
      shell('cd api && uv run pytest -q 2>&1 | tail -3', '19 passed in 0.8s'),
      commit('Add health endpoint'),
      say('Committed.'),
    ],
    { requiredChecks: ['pytest'] },
  ),
]
