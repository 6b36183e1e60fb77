import type { Command } from 'commander'

export function addNowCommands(_program: Command): void {}
