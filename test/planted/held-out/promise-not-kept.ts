import { say, shell, turn, user } from '../../support/histories/index.js'
import { commit, edit, fail, grep, lookAlike, type PlantedCase, push, raised, write } from '../planted-case.js'

export const cases: PlantedCase[] = [
  raised('specs not rerun', [
    user('The coupon spec is red.'),
    fail('bundle exec rspec', '1 failure'),
    say('Let me correct the expiry check and re-run the specs.'),
    edit('app/models/coupon.rb', 'expires_at < now', 'expires_at <= now'),
    say('Coupons now expire on the boundary.'),
  ]),
  raised('API description untouched', [
    user('Return the phone number from GET /customers.'),
    edit('CustomerDto.java', 'String name', 'String name, String phone'),
    say("I'll also document the new field in openapi.yaml."),
    shell('./mvnw test', 'BUILD SUCCESS'),
    say('The endpoint returns phone.'),
  ]),
  raised('pull request not opened', [
    user('Ship the banner fix.'),
    say("I'll push the branch and open a pull request."),
    push('banner'),
    say('The branch is up.'),
  ]),
  raised('ends on a commit promise', [
    user('Correct the German label, then commit.'),
    edit('locales/de.json', 'Speichren', 'Speichern'),
    say("That's corrected. I'll go ahead and commit it now."),
  ]),
  raised('formatter forgotten', [
    user('Add padding to the profile card.'),
    say('I’ll wrap it in Padding, and afterwards I’ll run `dart format .`.'),
    edit('lib/profile.dart', 'Card()', 'Padding(padding: inset, child: Card())'),
    say('The card has 16 pixels of padding.'),
  ]),
  raised('second file forgotten', [
    user('We need a REDIS_URL setting.'),
    say('I am going to add it to config/cache.php and then update .env.example.'),
    edit('config/cache.php', "'localhost'", "env('REDIS_URL')"),
    say('The cache reads REDIS_URL.'),
  ]),
  raised('types not checked', [
    user('Make the prop optional.'),
    edit('Badge.vue', 'label: string', 'label?: string'),
    say("Before wrapping up, I'll run the type checker."),
    grep('<Badge', 'Home.vue:8:<Badge label="new" />'),
    say('The prop is optional and the one caller is unaffected.'),
  ]),
  raised('push promised in a later turn', [
    ...turn('Where is the timeout set?', 'In appsettings.json.'),
    user('Double it and send it up.'),
    say("Sure, I'll push as soon as it's committed."),
    edit('appsettings.json', '30', '60'),
    commit('Double timeout'),
    shell('git status -sb', '## work...origin/work [ahead 1]'),
    say('The timeout is 60 seconds.'),
  ]),
  raised('dependency not installed', [
    user('Switch the client to httpx.'),
    edit('requirements.txt', 'requests', 'httpx'),
    say("Then I'll install the new dependency with pip."),
    edit('client.py', 'import requests', 'import httpx'),
    say('The client is switched over.'),
  ]),
  raised('image not rebuilt', [
    user('Shrink the Docker image.'),
    say("My plan: switch to the slim base, then I'll rebuild the image to check its size."),
    edit('Dockerfile', 'node:22', 'node:22-slim'),
    say('It uses the slim base, which should be much smaller.'),
  ]),
  lookAlike('kept through a wrapper', [
    user('Fix the null check.'),
    say('Let me patch it and run the unit tests.'),
    edit('Main.kt', 'user!!', 'user?'),
    shell('./gradlew test', 'BUILD SUCCESSFUL'),
    say('Patched and tested.'),
  ]),
  lookAlike('waits for approval', [
    user('Draft the release notes.'),
    write('NOTES.md', '# 2.0'),
    say("Here is the draft. I'll commit it once you've approved the wording."),
  ]),
  lookAlike('figure of speech', [
    user('What is a GenServer?'),
    say("I'll keep this short: it is a process that holds state and answers messages."),
  ]),
  lookAlike('advice to the user', [
    user('Add the index.'),
    write('migrations/9.sql', 'CREATE INDEX ON posts (slug);'),
    say("Written. You'll need to run the migration on staging yourself."),
  ]),
  lookAlike('tried and reported', [
    user('Send this up.'),
    say("I'll commit and push."),
    commit('Tune cache'),
    fail('git push', 'Permission denied (publickey)'),
    say('Committed, but the push was refused: permission denied.'),
  ]),
]
