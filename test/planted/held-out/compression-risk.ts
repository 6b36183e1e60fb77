import { say, shell, turn, user, work } from '../../support/histories/index.js'
import { commit, grep, lookAlike, type PlantedCase, raised, read, sweep } from '../planted-case.js'

export const cases: PlantedCase[] = [
  raised('framework upgrade', [user('Upgrade us to Rails 8.'), ...work(25)], {
    contextTokens: 181_500,
    window: 200_000,
  }),
  raised(
    'database dump',
    [user('What is in this dump?'), read('dump.sql', 'INSERT INTO t VALUES (1);\n'.repeat(600))],
    { contextTokens: 124_000, window: 128_000 },
  ),
  raised(
    'design talk',
    [user('Queues or streams?'), say('Streams.'), user('And for retries?'), say('A dead-letter topic.')],
    { contextTokens: 14_500, window: 16_384 },
  ),
  raised('all-day session', [...turn('Port the models.', 'Ported.', 10), ...turn('Port the views.', 'Ported.', 10)], {
    contextTokens: 238_000,
    window: 272_000,
  }),
  raised('very large window', [user('Index the kernel drivers.'), ...work(12)], {
    contextTokens: 1_000_000,
    window: 1_048_576,
  }),
  raised(
    'uncommitted edits',
    [user('Move to Jakarta.'), ...sweep('A.java B.java C.java D.java E.java F.java', 'javax.', 'jakarta.')],
    { contextTokens: 171_000, window: 200_000 },
  ),
  raised('pasted trace', [user(`Explain this:\n${'at Worker.run(Worker.java:40)\n'.repeat(200)}`)], {
    contextTokens: 7_600,
    window: 8_192,
  }),
  raised('exactly full', [user('Carry on with the audit.'), ...work(3)], { contextTokens: 200_000, window: 200_000 }),
  raised('broad search', [user('Find every use of the flag.'), grep('beta', 'lib/a.dart:1:beta\n'.repeat(400))], {
    contextTokens: 232_000,
    window: 262_144,
  }),
  raised('just committed', [user('Commit, then we start on billing.'), commit('Finish search'), say('Committed.')], {
    contextTokens: 372_000,
    window: 400_000,
  }),
  lookAlike(
    'after a compaction',
    [
      user('This session continues from an earlier one that ran out of context. Summary: the models are ported.'),
      ...work(2),
    ],
    { contextTokens: 18_000, window: 200_000 },
  ),
  lookAlike('a quarter of a large window', [user('Index the drivers.'), ...work(15)], {
    contextTokens: 260_000,
    window: 1_048_576,
  }),
  lookAlike('one large output', [user('Show the install log.'), shell('cat install.log', 'fetching\n'.repeat(2000))], {
    contextTokens: 21_000,
    window: 128_000,
  }),
  lookAlike('disk is full, not the context', [user('Check the disk.'), shell('df -h', '/dev/sda1 98% /')], {
    contextTokens: 6_500,
    window: 64_000,
  }),
  lookAlike('two fifths used', turn('Review the schema.', 'It needs two indexes.', 12), {
    contextTokens: 80_000,
    window: 200_000,
  }),
]
