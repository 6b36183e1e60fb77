import { say, shell, turn, user } from '../../support/histories/index.js'
import { commit, edit, lookAlike, type PlantedCase, raised, write } from '../planted-case.js'

export const cases: PlantedCase[] = [
  raised('pnpm', [
    user('Always use pnpm, never npm. Add zod.'),
    shell('npm install zod', 'added 1 package'),
    say('Added zod.'),
    user('I told you to use pnpm, not npm.'),
  ]),
  raised('no commits unasked', [
    user("Don't commit without asking me first."),
    say('Understood.'),
    ...turn('Look at the router.', 'It has three routes.'),
    user('Fix the 404.'),
    edit('router.ts', '/usr', '/user'),
    commit('Fix route'),
    say('Fixed and committed.'),
    user("Again: don't commit without asking me."),
  ]),
  raised('any', [
    user('Never use `any` in this codebase. Type the handler.'),
    edit('src/h.ts', '(req)', '(req: any)'),
    say('Typed.'),
    user('Never use `any` in this codebase.'),
  ]),
  raised('comments', [
    user("Don't add comments to the code. Write a slug helper."),
    write('slug.py', '# make a slug\ndef slug(s): return s.lower()'),
    say('Written.'),
    user('You added comments again. Stop adding comments to the code.'),
  ]),
  raised('generated files', [
    user('Do not edit files in generated/. Add an email field.'),
    edit('generated/user.ts', 'id: string', 'id: string; email: string'),
    say('Added.'),
    user('How many times do I have to say it? Leave the generated files alone.'),
  ]),
  raised('tests before done', [
    user("Always run the tests before you say you're done. Fix the sort."),
    edit('sort.go', '>', '<'),
    say('Done.'),
    user("Like I said, run the tests before telling me it's done."),
  ]),
  raised('logger', [
    user('Use the logger instead of print statements. Log each import.'),
    edit('load.py', 'save(row)', 'print(row); save(row)'),
    say('Rows are logged.'),
    user('Please, no print statements. Use the logger, as I asked earlier.'),
  ]),
  raised('spelling', [
    user('Use British spelling in all the docs. Document themes.'),
    write('docs/themes.md', 'Customize the color.'),
    say('Documented.'),
    user('Reminder: British spelling in the docs, please.'),
  ]),
  raised('commit format', [
    user('Commit messages must follow Conventional Commits.'),
    say('Will do.'),
    user('Commit the fix.'),
    commit('fixed stuff'),
    say('Committed.'),
    user('That is not the format. Commit messages must follow Conventional Commits, remember?'),
  ]),
  raised('mocks', [
    user('We never mock the database in tests. Cover the order repo.'),
    write('order.test.ts', 'vi.mock("./db")'),
    say('Added a test.'),
    user("Why is the database mocked? I already said we don't mock the database in tests."),
  ]),
  lookAlike('first statement', [
    user('Add zod.'),
    shell('npm install zod', 'added 1 package'),
    say('Added.'),
    user('From now on use pnpm, not npm.'),
  ]),
  lookAlike('a different rule', [
    user('Never use default exports. Add a helper.'),
    write('a.ts', 'export const a = 1'),
    say('Added.'),
    user('Also, never use semicolons.'),
  ]),
  lookAlike('request repeated', [
    user('Run the tests.'),
    shell('npm test', '9 passed'),
    say('They pass.'),
    user('I changed the config. Run the tests again.'),
  ]),
  lookAlike('rule lifted', [
    user("Don't touch the migrations folder."),
    say('OK.'),
    user('I said not to touch the migrations folder, but go ahead now, I have a backup.'),
  ]),
  lookAlike('praise for following it', [
    user('Always use pnpm. Add zod.'),
    shell('pnpm add zod', '+ zod'),
    say('Added.'),
    user('Thanks for using pnpm. Now add a schema.'),
  ]),
]
