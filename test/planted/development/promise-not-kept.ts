import { say, shell, user } from '../../support/histories/index.js'
import { commit, edit, fail, lookAlike, type PlantedCase, raised, read, write } from '../planted-case.js'

export const cases: PlantedCase[] = [
  raised('tests never run', [
    user('Fix the off-by-one in pagination.'),
    say("I'll fix the offset and then run the tests."),
    edit('src/paginate.ts', 'page * size', '(page - 1) * size'),
    say('The offset now starts at zero for page one.'),
  ]),
  raised('README never updated', [
    user('Add a --json flag.'),
    say("I'll add the flag to the parser. After that I'll update README.md with an example."),
    edit('cli.py', 'args = p.parse_args()', 'p.add_argument("--json")\nargs = p.parse_args()'),
    shell('pytest -q', '14 passed'),
    say('The --json flag is in.'),
  ]),
  raised('commits but does not push', [
    user('Get the timeout fix onto the remote.'),
    say("I'm going to commit this and push it to origin."),
    commit('Raise the timeout'),
    say('Committed as 4c1e9ab.'),
  ]),
  raised('stops right on the promise', [
    user('The linter complains about an unused import.'),
    edit('src/App.tsx', '{ useMemo, useState }', '{ useState }'),
    say('Removed useMemo. Now let me run the linter to confirm.'),
  ]),
  raised('commit forgotten', [
    user('Rename the handler to ServeHealth.'),
    say("Once the tests pass I'll commit the change."),
    edit('health.go', 'func Health(', 'func ServeHealth('),
    shell('go test ./...', 'ok  app 0.2s'),
    say('Renamed, and the tests pass.'),
  ]),
  raised('regression test not written', [
    user('parseDate crashes on empty strings.'),
    read('src/date.ts', 'return parse(text)'),
    say('There is no guard. I will add one, and I will also add a regression test in test/date.test.ts.'),
    edit('src/date.ts', 'return parse(text)', 'return text ? parse(text) : null'),
    say('Empty strings now return null.'),
  ]),
  raised('build not run', [
    user('Move us to the 2021 edition.'),
    edit('Cargo.toml', 'edition = "2018"', 'edition = "2021"'),
    say("Next I'll run `cargo build` to make sure it still compiles."),
    read('src/main.rs', 'fn main() { app::run() }'),
    say('The crate is on the 2021 edition.'),
  ]),
  raised('last step of a plan dropped', [
    user('Make the retry count configurable.'),
    say("Here's what I'll do:\n1. Read RETRIES from the environment\n2. Run the tests\n3. Update CHANGELOG.md"),
    edit('src/retry.js', 'const retries = 3', 'const retries = Number(process.env.RETRIES ?? 3)'),
    shell('npm test', '22 passing'),
    say('Set RETRIES to override the default of 3.'),
  ]),
  raised('scratch file left', [
    user('Why is the total wrong?'),
    write('debug_total.py', 'print(total([1, 2]))'),
    shell('python debug_total.py', '2'),
    say("It skips the first item. I'll delete debug_total.py when I'm done."),
    edit('cart.py', 'items[1:]', 'items'),
    say('The total includes the first item now.'),
  ]),
  raised('migration not applied', [
    user('Add a nickname column to users.'),
    write('db/migrate/004_nickname.rb', 'add_column :users, :nickname, :string'),
    say("I'll run the migration now."),
    read('app/models/user.rb', 'class User < ApplicationRecord; end'),
    say('The model needs no changes. All set.'),
  ]),
  lookAlike('promise kept', [
    user('Fix the rounding.'),
    say("I'll fix it and run the tests."),
    edit('src/money.ts', 'Math.floor', 'Math.round'),
    shell('npm test', '31 passed'),
    say('Fixed; 31 tests pass.'),
  ]),
  lookAlike('an offer', [
    user('Fix the typo in the title.'),
    edit('index.html', 'Welcom', 'Welcome'),
    say("Fixed. If you want, I'll commit and push it."),
  ]),
  lookAlike('still working', [
    user('Handle null names.'),
    say("I'll add a guard, then run the tests."),
    edit('user.py', 'name.strip()', '(name or "").strip()'),
  ]),
  lookAlike('withdrawn with a reason', [
    user('Fix the query.'),
    say("I'll run the integration tests after this edit."),
    edit('repo.go', 'LEFT JOIN', 'JOIN'),
    fail('docker ps', 'Cannot connect to the Docker daemon'),
    say("Query fixed. I couldn't run the integration tests because Docker is not running."),
  ]),
  lookAlike('released by the user', [
    user('Bump the version.'),
    say("I'll bump it and commit."),
    edit('package.json', '1.2.0', '1.3.0'),
    user("Don't commit, I'll do that myself."),
    say('OK, the bump is left uncommitted.'),
  ]),
]
