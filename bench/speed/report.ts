import { figure, print } from '../markdown.js'
import { reportCommandSpeed } from './command.js'
import { agentTurns, chatTurns, historyOf } from './histories.js'
import { BUDGET, reportLibrarySpeed } from './library.js'
import { reportNextTurn } from './next-turn.js'

export async function reportSpeed(slow: boolean): Promise<void> {
  print(
    '## Speed',
    `One compaction of a freshly parsed history to a budget of ${figure(BUDGET)}, with no ledger to start from. Medians ` +
      `after warming up, on Node ${process.versions.node}; compare the ratios, not the milliseconds. LangChain counts with ` +
      'its own fast approximation, and its model returns a fixed line at once, where a real one takes seconds.',
  )
  await reportLibrarySpeed('Agent history, 200k tokens', historyOf(agentTurns(), 200_000), 'thrice')
  await reportLibrarySpeed('Agent history, 2M tokens', historyOf(agentTurns(), 2_000_000), slow ? 'once' : 'never')
  await reportLibrarySpeed('Chat, 200k tokens', historyOf(chatTurns(), 200_000), 'thrice')
  await reportNextTurn()
  await reportCommandSpeed()
}
