import type { Command } from 'commander'
import { oneLine } from '../core/text/clip.js'
import type { RegisteredThread } from '../store/store.js'
import { withStore } from './open.js'

export function addThreadsCommand(program: Command): void {
  program
    .command('threads')
    .description('list the threads of all conversations, grouped by topic')
    .option('--json', 'print the groups as JSON')
    .action(async ({ json }: { json?: boolean }) => {
      const [{ groupByTopic }, { localClock }] = await Promise.all([
        import('../core/signals/threads/same-topic.js'),
        import('../service/clock.js'),
      ])
      const threads = await withStore((store) => store.threads())
      const groups = groupByTopic(threads.sort((a, b) => (b.lastTouched ?? '').localeCompare(a.lastTouched ?? '')))
      const topics = groups.map((group) => ({ topic: group[0]?.name ?? '', threads: group }))
      const line = ({ status, lastTouched, conversationId, id }: RegisteredThread) =>
        `  ${status.padEnd(8)}  ${(lastTouched ? localClock(lastTouched) : '').padEnd(16)}  ${oneLine(conversationId)}  ${id}\n`
      if (json) process.stdout.write(`${JSON.stringify(topics, null, 2)}\n`)
      else if (topics.length === 0) process.stderr.write('No threads yet. Run "threadkeep watch" to follow an agent.\n')
      else
        process.stdout.write(
          topics.map(({ topic, threads }) => `${oneLine(topic)}\n${threads.map(line).join('')}`).join(''),
        )
    })
}
