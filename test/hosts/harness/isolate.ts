// Usage: tsx test/hosts/harness/isolate.ts COMMAND [ARGUMENTS]
// Installs the pinned hosts, then runs the command where the only network is loopback and no process survives it.
import { spawnSync } from 'node:child_process'
import { installPinnedHosts } from './pinned.js'

if (process.platform !== 'linux') throw new Error('The real hosts are run only in Linux namespaces.')
installPinnedHosts()

const namespaces = ['--map-root-user', '--net', '--pid', '--mount-proc', '--kill-child']
// The shell stays as process 1, to reap orphans.
const script = 'PATH="$PATH:/usr/sbin:/sbin" ip link set lo up && "$@"; exit $?'
const { status, error } = spawnSync('unshare', [...namespaces, 'sh', '-c', script, 'sh', ...process.argv.slice(2)], {
  stdio: 'inherit',
})
if (error) throw error
process.exitCode = status ?? 1
