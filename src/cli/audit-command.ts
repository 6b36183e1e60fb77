import type { Command } from 'commander'
import { complain, printJson } from './print.js'

export function addAuditCommand(program: Command): void {
  program
    .command('audit')
    .description("show what your agents' own compactions cost you: the wait, and the rules and requests that went")
    .argument('[paths...]', "transcripts or folders (default: your agents' own transcripts)")
    .option('--all', 'list every compaction, and all that is missing after each')
    .option('--json', 'give every compaction and the totals as one object')
    .addHelpText('after', '\nIt only reads: nothing is stored, and no model is called.')
    .action(run)
}

async function run(paths: string[], { all, json }: { all?: true; json?: true }): Promise<void> {
  const [{ audit }, { totalsOf }, { auditReport }] = await Promise.all([
    import('../service/audit/audit.js'),
    import('../service/audit/totals.js'),
    import('./audit-report.js'),
  ])
  const progress = (text: string) => process.stderr.isTTY && process.stderr.write(`\r\x1b[K${text}`)
  const result = await audit(paths, (done, of) => progress(`Reading ${done + 1} of ${of}`)).finally(() => progress(''))
  if (json) return printJson({ ...result, totals: totalsOf(result.compactions) })
  for (const { source, reason } of result.problems) complain(`${source}: ${reason}`)
  process.stdout.write(`${auditReport(result, process.stdout, all).join('\n')}\n`)
}
