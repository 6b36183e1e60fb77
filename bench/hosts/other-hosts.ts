// Runs inside the loopback-only namespace of the host tests.
import { execFileSync } from 'node:child_process'
import { setTimeout as sleep } from 'node:timers/promises'
import { fileURLToPath } from 'node:url'
import { codex } from '../../test/hosts/drivers/codex.js'
import type { Agent, Driver } from '../../test/hosts/drivers/driver.js'
import { opencode } from '../../test/hosts/drivers/opencode.js'
import { pi } from '../../test/hosts/drivers/pi.js'
import { createSandbox } from '../../test/hosts/harness/sandbox.js'
import { type Provider, startProvider } from '../../test/support/provider-server/index.js'
import { figure, print, table } from '../markdown.js'
import { agentTurns } from '../speed/histories.js'
import { timeInTurn } from '../speed/timing.js'

const CODEX_HOOK = fileURLToPath(new URL('../../dist/hooks/threadkeep-codex.js', import.meta.url))
const TOKENS = 170_000
/** Far below the size at which a host cuts a tool's output. */
const OUTPUT_LENGTH = 20_000
/** For the work that follows a turn in the background, which a user's pause hides. */
const PAUSE_MS = 1500

const sizeOf = (provider: Provider) => provider.requests.at(-1)?.tokens ?? 0

/** Plays generated turns through the host, with the output of each one's tools as files that the agent prints. */
async function fill(driver: Driver, agent: Agent, provider: Provider, write: (name: string, text: string) => void) {
  let [prompts, output] = [[] as unknown[], '']
  for (const turn of agentTurns()) {
    prompts.push(turn[0]?.content)
    for (const { role, content } of turn) if (role === 'tool') output += `${content}\n`
    if (output.length < OUTPUT_LENGTH) continue
    write('output', output.slice(0, OUTPUT_LENGTH))
    provider.enqueue(driver.shell('cat output'), String(turn.at(-1)?.content || 'Done.'))
    await agent.say(prompts.join('\n\n'))
    ;[prompts, output] = [[], '']
    if (sizeOf(provider) >= TOKENS) return
  }
}

async function measure(driver: Driver): Promise<string[]> {
  const [box, provider] = [createSandbox(driver.host), await startProvider()]
  try {
    driver.configure(box, provider.url)
    await box.threadkeep('config', 'observer', 'false')
    await box.threadkeep('install', driver.host)
    await driver.afterInstall?.(box)
    const agent = await driver.start(box)
    await fill(driver, agent, provider, (name, text) => box.write(`${box.project}/${name}`, text))
    const tokens = sizeOf(provider)
    await sleep(PAUSE_MS)

    const asked = performance.now()
    await agent.compact()
    const whole = performance.now() - asked
    await agent.say('Go on.')
    const own = /^Threadkeep compacted .* in ([\d,]+) ms/m.exec(agent.shown())?.[1]
    const times =
      driver === codex
        ? [figure(agent.briefingHookMs?.() ?? Number.NaN), 'its own summary']
        : [own ?? 'failed', figure(whole)]

    await agent.quit('SIGKILL')
    const killed = performance.now()
    while (box.processes().length > 0 && performance.now() - killed < 10_000) await sleep(2)
    const last = box.processes().length > 0 ? 'never' : figure(performance.now() - killed)
    return [driver.host, figure(tokens), ...times, last]
  } finally {
    await box.close()
    await provider.close()
  }
}

/** The one hook that Codex waits for on each turn. pi and OpenCode start no process for a turn. */
async function promptHook(): Promise<string> {
  const box = createSandbox('codex')
  try {
    const transcript = `${box.home}/rollout.jsonl`
    const row = { type: 'response_item', payload: { type: 'function_call_output', output: 'x'.repeat(10_000) } }
    box.write(transcript, `${JSON.stringify(row)}\n`.repeat(10_000))
    const event = {
      hook_event_name: 'UserPromptSubmit',
      session_id: 's',
      transcript_path: transcript,
      prompt: 'Go on.',
    }
    const task = (...args: string[]) => ({
      prepare: () => () => execFileSync(process.execPath, args, { env: box.env, input: JSON.stringify(event) }),
      warmUps: 2,
      samples: 21,
    })
    const [bare = 0, hook = 0] = await timeInTurn([task('-e', '0'), task(CODEX_HOOK)])
    return `Codex's prompt hook takes ${figure(hook)} ms on a 100 MB transcript, ${figure(hook / bare)}x a bare \`node -e 0\`.`
  } finally {
    await box.close()
  }
}

const rows = []
for (const driver of [pi, opencode, codex]) rows.push(await measure(driver))
print(
  '## In the real pi, OpenCode and Codex',
  "Milliseconds, for one session each. In Codex, Threadkeep's part is the whole process of the hook that adds the briefing.",
  table(['Host', 'Tokens', "Threadkeep's part", 'The whole compaction', 'From a kill to the last process'], rows),
  await promptHook(),
)
