import type { Command } from 'commander'

export function addProxyOptions(_serve: Command): void {}
