// Runs inside the loopback-only namespace of the host tests.
import { setTimeout as sleep } from 'node:timers/promises'
import { forgetfulModel, install, PLUGIN, startSession } from '../../test/hosts/claude-code/session.js'
import { createSandbox, type Sandbox } from '../../test/hosts/harness/sandbox.js'
import type { Provider } from '../../test/support/provider-server/index.js'
import { figure, print, table } from '../markdown.js'
import { median } from '../numbers.js'
import { agentTurns } from '../speed/histories.js'

const TOKENS = 170_000
const SAMPLES = 3

async function withHost<Result>(action: (box: Sandbox, provider: Provider) => Promise<Result>): Promise<Result> {
  const [box, provider] = [createSandbox('claude-code'), await forgetfulModel()]
  try {
    await install(box)
    return await action(box, provider)
  } finally {
    await box.close()
    await provider.close()
  }
}

/** Plays generated turns through the host, each tool's output as a file that the agent prints. */
async function longSession(box: Sandbox, provider: Provider): Promise<string> {
  const session = startSession(box, provider)
  for (const turn of agentTurns()) {
    const calls = turn
      .filter(({ role }) => role === 'tool')
      .map(({ content }, index) => {
        box.write(`${box.project}/output-${index}`, String(content))
        return { name: 'Bash', input: { command: `cat output-${index}` } }
      })
    provider.enqueue(...(calls.length > 0 ? [{ calls }] : []), String(turn.at(-1)?.content || 'Done.'))
    await session.say(turn[0]?.content)
    if ((provider.requests.at(-1)?.tokens ?? 0) >= TOKENS) break
  }
  await session.host.finish()
  return session.id()
}

/** In a new host and worker, once a turn has been stored. */
async function compaction(
  box: Sandbox,
  provider: Provider,
  id: string,
): Promise<{ tokens: number; milliseconds: number }> {
  const session = startSession(box, provider, ['--resume', id, '--fork-session'])
  await session.say('Carry on.')
  // This waits for the work of the turn's end, as a person's typing would.
  await session.say('/compact-now')
  await session.say('/compact')
  await session.notice(/^compacted/)
  await session.host.finish()
  const [{ pre_tokens, duration_ms }] = session.compactions()
  return { tokens: pre_tokens, milliseconds: duration_ms }
}

async function lingering(hasModule: boolean, isKilled: boolean): Promise<string> {
  return withHost(async (box, provider) => {
    if (!hasModule) box.write(`${PLUGIN}/hooks/register.js`, 'this does not load')
    const session = startSession(box, provider)
    for (const words of ['Never push to main.', 'Read the logs.', '/compact']) await session.say(words)
    await (isKilled ? session.host.stop() : session.host.finish())
    const start = performance.now()
    while (box.processes().length > 0 && performance.now() - start < 10_000) await sleep(2)
    return box.processes().length > 0 ? 'never' : figure(performance.now() - start)
  })
}

const runs = await withHost(async (box, provider) => {
  const id = await longSession(box, provider)
  const done = []
  while (done.length < SAMPLES) done.push(await compaction(box, provider, id))
  return done
})
const times = runs.map(({ milliseconds }) => milliseconds)
print(
  '## In the real Claude Code',
  `The first compaction of a session of ${figure(median(runs.map(({ tokens }) => tokens)))} tokens took ${figure(median(times))} ms by the host's own clock (${times.join(', ')}).`,
  "Milliseconds from the host's end to the end of its last process:",
  table(
    ['Hooks', 'The host exits', 'The host is killed'],
    [
      ['Function hooks', await lingering(true, false), await lingering(true, true)],
      ['Command hooks', await lingering(false, false), await lingering(false, true)],
    ],
  ),
)
