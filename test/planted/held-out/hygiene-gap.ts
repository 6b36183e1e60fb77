import { say, shell, turn, user } from '../../support/histories/index.js'
import { commit, edit, lookAlike, type PlantedCase, push, raised, read } from '../planted-case.js'

export const cases: PlantedCase[] = [
  raised('rubocop', [
    user('Make sure rubocop has been run before any commit.'),
    say('Noted.'),
    ...turn('Explain the mailer.', 'It queues mail.'),
    user('Change the sender and commit.'),
    edit('app/mailer.rb', 'info@', 'hello@'),
    commit('Change sender'),
  ]),
  raised('gradle', [
    user('Our routine: ./gradlew check first, then push. Every time. Fix the crash.'),
    edit('Main.kt', 'user!!', 'user?'),
    commit('Fix crash'),
    push('crash'),
  ]),
  raised('changelog entry', [
    user('Every change needs an entry in the changelog. Drop the XML endpoint.'),
    edit('routes.php', "get('/xml');", ''),
    commit('Drop XML'),
    say('The endpoint is gone.'),
  ]),
  raised('formatter', [
    user("Don't push until you've run `mix format`. Add the route."),
    edit('lib/router.ex', '# routes', 'get "/up", Health, :show'),
    commit('Add route'),
    push('health'),
    say('Pushed.'),
  ]),
  raised('version', [
    user('Any time you change the chart, bump the version in Chart.yaml. Go to three replicas.'),
    edit('chart/values.yaml', 'replicas: 2', 'replicas: 3'),
    commit('Three replicas'),
    say('Done.'),
  ]),
  raised('built but not tested', [
    user('Prior to committing, always run dotnet test. Fix the discount.'),
    edit('Discount.cs', '0.5m', '0.05m'),
    shell('dotnet build', 'Build succeeded.'),
    commit('Fix discount'),
  ]),
  raised('edits after the check', [
    user('Remember to run yarn typecheck before each commit. Add the prop.'),
    edit('Chip.tsx', '{}', '{ size }'),
    shell('yarn typecheck', 'Done'),
    edit('Tag.tsx', '<Chip />', '<Chip size="s" />'),
    commit('Add size'),
  ]),
  raised(
    'required before a push',
    [user('Rename the bucket and push.'), edit('s3.tf', 'logs', 'audit'), commit('Rename bucket'), push('bucket')],
    { requiredChecks: ['terraform validate'] },
  ),
  raised(
    'required on the second commit',
    [
      user('Fix the parser.'),
      edit('parse.rs', 'i + 2', 'i + 1'),
      shell('cargo clippy', 'Finished'),
      commit('Fix parser'),
      say('Done.'),
      user('And the printer.'),
      edit('print.rs', '4', '2'),
      commit('Fix printer'),
    ],
    { requiredChecks: ['cargo clippy'] },
  ),
  raised(
    'another check run instead',
    [
      user('Fix the cart and commit.'),
      edit('Cart.php', '+ 1', ''),
      shell('composer lint', 'No errors'),
      commit('Fix cart'),
    ],
    { requiredChecks: ['composer lint', 'composer test'] },
  ),
  lookAlike('run through bundler', [
    user('Run rubocop before any commit. Change the sender.'),
    edit('app/mailer.rb', 'info@', 'hello@'),
    shell('bundle exec rubocop', 'no offenses detected'),
    commit('Change sender'),
  ]),
  lookAlike('nothing changed', [
    user('Every change needs a changelog entry. How does routing work?'),
    read('routes.php', "get('/');"),
    say('There is a single route.'),
  ]),
  lookAlike('still editing', [
    user('Always run dotnet test before committing. Fix the discount.'),
    edit('Discount.cs', '0.5m', '0.05m'),
    shell('git diff --stat', '1 file changed'),
  ]),
  lookAlike('no procedure', [
    user('Fix the heading and push it.'),
    edit('index.md', 'Helo', 'Hello'),
    commit('Fix heading'),
    push('docs'),
  ]),
  lookAlike('checked between commit and push', [
    user('Always run ./gradlew check before pushing. Fix the crash.'),
    edit('Main.kt', 'user!!', 'user?'),
    commit('Fix crash'),
    shell('./gradlew check', 'BUILD SUCCESSFUL'),
    push('crash'),
  ]),
]
