import { shell, turn, user, work } from '../../support/histories/index.js'
import { fail, lookAlike, type PlantedCase, raised } from '../planted-case.js'

export const cases: PlantedCase[] = [
  raised('long refactor', [user('Split the billing module.'), ...work(20)], {
    contextTokens: 176_000,
    window: 200_000,
  }),
  raised('almost full', [user('Keep debugging the crash.'), ...work(8)], { contextTokens: 196_000, window: 200_000 }),
  raised('after a finished turn', turn('Review the API.', 'Two handlers lack validation.'), {
    contextTokens: 115_000,
    window: 128_000,
  }),
  raised('million-token window', [user('Audit the monorepo.'), ...work(30)], {
    contextTokens: 920_000,
    window: 1_000_000,
  }),
  raised('small local model', [user('Explain this package.'), ...work(10)], { contextTokens: 29_000, window: 32_768 }),
  raised('huge log', [user('Why did CI fail?'), shell('cat ci.log', 'warning: retrying\n'.repeat(500))], {
    contextTokens: 185_000,
    window: 200_000,
  }),
  raised('new request arrives', [...turn('Map the services.', 'There are five.'), user('Now migrate them all.')], {
    contextTokens: 350_000,
    window: 400_000,
  }),
  raised(
    'many turns',
    [...turn('Check auth.', 'Fine.'), ...turn('Check mail.', 'Fine.'), ...turn('Check jobs.', 'One leak.')],
    { contextTokens: 168_000, window: 200_000 },
  ),
  raised('tests still failing', [user('Fix the suite.'), ...work(4), fail('pytest', '6 failed')], {
    contextTokens: 60_000,
    window: 64_000,
  }),
  raised('over the window', [user('Finish the port.'), ...work(5)], { contextTokens: 130_000, window: 128_000 }),
  lookAlike('fresh session', [user('Hello, look at the router.'), ...work(1)], {
    contextTokens: 4_000,
    window: 200_000,
  }),
  lookAlike('many tokens, large window', [user('Audit the repo.'), ...work(20)], {
    contextTokens: 190_000,
    window: 1_000_000,
  }),
  lookAlike('many calls, much room', [user('Read every module.'), ...work(60)], {
    contextTokens: 45_000,
    window: 200_000,
  }),
  lookAlike(
    'talk of context limits',
    turn('Our chatbot says its context window is full. Why?', 'It never trims history.'),
    { contextTokens: 12_000, window: 128_000 },
  ),
  lookAlike('small window, a third used', turn('Explain the parser.', 'It is recursive descent.'), {
    contextTokens: 11_000,
    window: 32_768,
  }),
]
