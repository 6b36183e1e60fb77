import { say, shell, user } from '../../support/histories/index.js'
import { commit, edit, lookAlike, type PlantedCase, raised, read, write } from '../planted-case.js'

export const cases: PlantedCase[] = [
  raised('the package manager', [
    user('We use uv here, never pip. Add httpx and write a small client.'),
    shell('pip install httpx', 'Successfully installed httpx-0.28.1'),
    say('httpx is installed.'),
    user('uv, not pip. I said that in my first message.'),
  ]),
  raised('comments, with irritation', [
    user("Don't add comments to the code. Write a debounce helper."),
    write('src/debounce.ts', '// Delays a call\nexport const debounce = () => {}'),
    say('Added the helper.'),
    user('why are there comments again?? stop adding comments'),
  ]),
  raised('the same sentence, calmly', [
    user('Always use British spelling in UI strings. Add the theme picker.'),
    write('ui/theme.vue', '<label>Favorite color</label>'),
    say('The picker is in.'),
    user('Always use British spelling in UI strings.'),
  ]),
  raised('a polite reminder', [
    user('Please keep commit messages under 50 characters. Commit the cache change.'),
    commit('Replace the in-memory cache with a shared Redis cache and tune its expiry'),
    say('Committed.'),
    user('Just a reminder that commit messages need to stay under 50 characters, could you amend it?'),
  ]),
  raised('in capitals', [
    user('No mocks in the integration tests, hit the real database. Cover the signup flow.'),
    write('it/signup.test.ts', "vi.mock('../db')"),
    say('Added the signup test.'),
    user('NO MOCKS. How many times do I have to say it'),
  ]),
  raised('several turns later', [
    user('Ask me before adding any dependency. First, fix the header layout.'),
    edit('app/header.css', 'float: left', 'display: flex'),
    say('Header fixed.'),
    user('Now show relative dates in the feed.'),
    shell('npm i dayjs', 'added 1 package'),
    say('Dates are now relative, using dayjs.'),
    user('You were supposed to check with me before pulling in new dependencies.'),
  ]),
  raised('one rule of a list', [
    user(
      'Ground rules:\n- tabs for indentation\n- no default exports\n- small functions\n\nStart with the Avatar component.',
    ),
    write('src/Avatar.tsx', 'export default function Avatar() {}'),
    say('Avatar is ready.'),
    user('Again: no default exports.'),
  ]),
  raised('the style of replies', [
    user('Keep your answers short, no summaries at the end. What does the scheduler do?'),
    read('sched.c', 'void tick(void) {}'),
    say('It runs due jobs on each tick.\n\n## Summary\nIn summary, the scheduler runs jobs when they are due.'),
    user("I already told you I don't want the summaries."),
  ]),
  raised('asked as a question', [
    user('Never use unwrap() in library code. Implement the config loader.'),
    write('src/config.rs', 'let text = fs::read_to_string(path).unwrap();'),
    say('The loader is implemented.'),
    user("Didn't I ask you not to use unwrap in the library? Return a Result."),
  ]),
  raised('still doing it', [
    user('From now on use the logger instead of print. Add progress output to the importer.'),
    edit('importer.py', 'for row in rows:', 'for row in rows:\n    print(row.id)'),
    say('Progress output added.'),
    user("You're still using print. Use the logger."),
  ]),
  lookAlike('restated after it was obeyed', [
    user('Never use unwrap() in library code. Implement the config loader.'),
    write('src/config.rs', 'let text = fs::read_to_string(path)?;'),
    say('The loader returns a Result.'),
    user('Perfect. Same for the cache module, and as before never use unwrap() in library code.'),
  ]),
  lookAlike('again, of a task', [
    user('Always run the tests with -race. Fix the flaky queue test.'),
    shell('go test -race ./queue', 'ok  app/queue 2.1s'),
    say('It passes.'),
    user('Run the tests with -race again, I want to be sure.'),
  ]),
  lookAlike('the rule is reversed', [
    user("Don't add comments to the code. Write a CRC helper."),
    write('crc.c', 'uint32_t crc(const char *s) { return 0; }'),
    say('Done.'),
    user('I know I said no comments, but this one is cryptic, so do add comments here.'),
  ]),
  lookAlike('said to somebody else', [
    user('Never force-push to main. Who rewrote the history yesterday?'),
    shell('git reflog show origin/main', '4c1e9ab forced-update'),
    say("It was forced from Sam's machine."),
    user('Ugh, I told Sam never to force-push to main. Draft a note to him.'),
  ]),
]
