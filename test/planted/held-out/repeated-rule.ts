import { say, shell, turn, user } from '../../support/histories/index.js'
import { edit, lookAlike, type PlantedCase, push, raised, write } from '../planted-case.js'

export const cases: PlantedCase[] = [
  raised('uv', [
    user('In this project, run Python through uv. Try the importer.'),
    shell('python import.py', 'done'),
    say('It works.'),
    user('uv, please! We run Python through uv here, I mentioned that at the start.'),
  ]),
  raised('emoji', [
    user('No emojis in your replies.'),
    say('Got it.'),
    user('Is the build OK?'),
    say('It is! 🎉'),
    user('I said no emojis.'),
  ]),
  raised('tabs', [
    user('Indent with tabs, never spaces. Add a getter.'),
    edit('User.php', '}', '    function id() {}\n}'),
    say('Added.'),
    user("You're still using spaces. Indent with tabs."),
  ]),
  raised('dependencies', [
    user('Ask me before adding any dependency. Parse the dates.'),
    shell('cargo add chrono', 'Adding chrono'),
    say('I used chrono.'),
    user('We went over this: no new dependencies without asking me.'),
  ]),
  raised('main branch', [
    user('Never push directly to main.'),
    say('Noted.'),
    ...turn('Review the footer.', 'It is fine.'),
    user('Ship it.'),
    push('main'),
    say('Shipped.'),
    user('NEVER push directly to main. Use a branch.'),
  ]),
  raised('inline styles', [
    user('Avoid inline styles, we use Tailwind classes. Centre the logo.'),
    edit('Logo.svelte', '<img', '<img style="margin:auto"'),
    say('Centred.'),
    user('Once more: Tailwind classes, not inline styles.'),
  ]),
  raised('tests weakened', [
    user("Don't change the tests to make them pass. Fix the tax bug."),
    edit('TaxTest.java', 'assertEquals(20', 'assertEquals(19'),
    say('Green.'),
    user('You keep changing the tests. Fix the code and leave the tests as they are.'),
  ]),
  raised('force unwraps', [
    user('No force unwraps in our Swift code. Load the avatar.'),
    edit('Avatar.swift', 'load()', 'load(URL(string: path)!)'),
    say('Loaded.'),
    user('There is a force unwrap in there. Did you forget? No force unwraps.'),
  ]),
  raised('third time', [
    user('Keep all strings in the locale files. Add a button.'),
    edit('Bar.vue', '<nav>', '<nav><button>Save</button>'),
    say('Added.'),
    user('Strings go in the locale files.'),
    say('Sorry.'),
    edit('Bar.vue', '</nav>', '<a>Help</a></nav>'),
    say('Added the link too.'),
    user('For the third time, strings belong in the locale files.'),
  ]),
  raised('summary files', [
    user('Do not create summary markdown files. Clean up the jobs.'),
    write('SUMMARY.md', '# What I did'),
    say('Cleaned up.'),
    user("Delete that. I've asked you before not to create summary markdown files."),
  ]),
  lookAlike('bug comes back', [
    user('The modal does not close.'),
    edit('Modal.vue', 'open = true', 'open = false'),
    say('Fixed.'),
    user('The modal still does not close on Safari.'),
  ]),
  lookAlike('rule reversed', [
    user('Always indent with tabs.'),
    say('OK.'),
    user('I changed my mind: always indent with spaces.'),
  ]),
  lookAlike('asks about the rule', [
    user('Never use force unwraps.'),
    say('Understood.'),
    user('Is there a SwiftLint setting that catches force unwraps?'),
  ]),
  lookAlike('repeats a fact', [
    user('The server is on port 8081.'),
    say('Thanks.'),
    user('Sorry, I told you 8081 but it is 8082.'),
  ]),
  lookAlike('never as description', [
    user('The worker never retries failed jobs.'),
    say('Retries are set to zero.'),
    user('Right, and it never logs failed jobs either. Fix both.'),
  ]),
]
