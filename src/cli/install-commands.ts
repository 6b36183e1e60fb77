import type { Command } from 'commander'

const HOSTS = 'claude-code, codex, opencode or pi'

export function addInstallCommands(program: Command): void {
  program
    .command('install')
    .description('set Threadkeep up inside an agent')
    .argument('[hosts...]', `${HOSTS} (default: each one that has settings here)`)
    .option('--dry-run', 'show what would change, and change nothing')
    .action(async (hosts, options) => (await import('./install-actions.js')).install(hosts, options))
  program
    .command('uninstall')
    .description('take Threadkeep out of an agent, and keep the stored conversations')
    .argument('[hosts...]', `${HOSTS} (default: all)`)
    .option('--dry-run', 'show what would change, and change nothing')
    .action(async (hosts, options) => (await import('./install-actions.js')).uninstall(hosts, options))
  program
    .command('doctor')
    .description('check that Threadkeep is installed, trusted and switched on')
    .argument('[hosts...]', `${HOSTS} (default: all)`)
    .option('--json', 'print the findings as JSON')
    .action(async (hosts, options) => (await import('./install-actions.js')).doctor(hosts, options))
}
