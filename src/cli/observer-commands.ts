import type { Command } from 'commander'

export function addObserverCommands(_program: Command): void {}
