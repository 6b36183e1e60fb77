import { execFileSync } from 'node:child_process'
import { mkdtempSync, rmSync, writeFileSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { fileURLToPath } from 'node:url'
import { Client } from '@modelcontextprotocol/sdk/client/index.js'
import { StdioClientTransport } from '@modelcontextprotocol/sdk/client/stdio.js'
import { figure, print, table } from '../markdown.js'
import { agentTurns } from '../speed/histories.js'
import { timeInTurn } from '../speed/timing.js'
import { transcriptOf } from '../speed/transcript.js'

const CLI = fileURLToPath(new URL('../../dist/cli.js', import.meta.url))
const MEGABYTES = [1, 10]
const FILE = 'transcript.jsonl'
const COMMANDS = [
  `compact ${FILE}`,
  'list',
  'show',
  'recall 20',
  'search config',
  'ledger',
  'query what is open',
  'resume',
  'export',
]
const TOOLS = { recall: { ref: 20 }, search: { query: 'config' }, state: {} }

function run(home: string, command: string): void {
  const env = { HOME: home, THREADKEEP_HOME: home }
  execFileSync(process.execPath, [CLI, ...command.split(' ')], { cwd: home, env, stdio: ['ignore', 'ignore', 'pipe'] })
}

async function connect(home: string): Promise<Client> {
  const client = new Client({ name: 'bench', version: '1' })
  const env = { HOME: home, THREADKEEP_HOME: home }
  const args = [CLI, 'mcp', '--conversation', 'claude-code']
  await client.connect(new StdioClientTransport({ command: process.execPath, args, cwd: home, env }))
  return client
}

async function callTool(client: Client, name: string, input: Record<string, unknown>): Promise<void> {
  const { isError, content } = await client.callTool({ name, arguments: input })
  if (isError) throw new Error(`${name} failed: ${JSON.stringify(content)}`)
}

export async function reportCommands(): Promise<void> {
  const folder = mkdtempSync(join(tmpdir(), 'threadkeep-bench-'))
  const rows: string[][] = []
  async function time<Subject>(name: string, subjects: Subject[], work: (subject: Subject) => unknown, samples = 3) {
    const tasks = subjects.map((subject) => ({ prepare: () => () => work(subject), warmUps: 0, samples }))
    const [small = 0, large = 0] = await timeInTurn(tasks)
    rows.push([name, figure(small), figure(large), figure(large / small)])
  }
  try {
    const homes = MEGABYTES.map((size) => {
      const home = mkdtempSync(join(folder, 'home-'))
      writeFileSync(join(home, FILE), transcriptOf(agentTurns(), size * 1e6))
      return home
    })
    await time('`--version`', homes, (home) => run(home, '--version'))
    await time('`ingest`', homes, (home) => run(home, `ingest ${FILE}`), 1)
    for (const command of COMMANDS) await time(`\`${command.split(' ', 1)}\``, homes, (home) => run(home, command))
    const clients = await Promise.all(homes.map(connect))
    try {
      for (const [name, input] of Object.entries(TOOLS))
        await time(`MCP \`${name}\``, clients, (client) => callTool(client, name, input), 7)
    } finally {
      await Promise.all(clients.map((client) => client.close()))
    }
  } finally {
    rmSync(folder, { recursive: true })
  }
  print(
    '## Commands and MCP tools',
    "On generated transcripts. A command's time is the whole process, with Node's start.",
    table(['Median, ms', ...MEGABYTES.map((size) => `${size} MB`), 'Ratio'], rows),
  )
}
