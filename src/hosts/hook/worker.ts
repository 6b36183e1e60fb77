// The process in which a host's plugin has its work done. It answers each JSON line with one, and ends with the host.
//   worker.js                 serves its standard input and output, until the input ends
//   worker.js ADDRESS HOST    serves a socket, until the process HOST is gone
import { createServer } from 'node:net'
import { createInterface } from 'node:readline'
import type { Readable, Writable } from 'node:stream'
import { setFlagsFromString } from 'node:v8'
import { reasonOf } from '../../service/host/notices.js'
import { type Answer, type Call, workerMethods } from './methods.js'

/** What is cut off after this is not lost: the store commits in batches, and the next reading resumes there. */
const CLOSING_MS = 500
const WATCH_MS = 100
/** A host that runs as a server for weeks does not need a worker for all of that time. */
const IDLE_MS = 3_600_000

// Each pattern would otherwise be compiled twice, which is much of a first compaction.
setFlagsFromString('--no-regexp-tier-up')
const { methods, close } = workerMethods()

async function answer(line: string): Promise<Answer> {
  let id: number | undefined
  try {
    const call: Call = JSON.parse(line)
    id = call.id
    if (!Object.hasOwn(methods, call.method)) throw new Error(`There is no method "${call.method}".`)
    return { id, result: await Reflect.apply(methods[call.method], undefined, call.args) }
  } catch (error) {
    return { id, error: reasonOf(error) }
  }
}

function serve(input: Readable, output: Writable) {
  // A caller that has left needs no answer.
  output.on('error', () => {})
  return createInterface({ input })
    .on('error', () => {})
    .on('line', async (line) => output.write(`${JSON.stringify(await answer(line))}\n`))
}

function end(): void {
  setTimeout(process.exit, CLOSING_MS)
  close().finally(() => process.exit())
}

function listen(address: string, host: number): void {
  let usedAt = Date.now()
  const server = createServer((socket) => {
    usedAt = Date.now()
    serve(socket, socket)
  })
  server.on('error', () => process.exit(1)).listen(address)
  const watch = setInterval(() => {
    if (isAlive(host) && Date.now() - usedAt < IDLE_MS) return
    clearInterval(watch)
    server.close()
    end()
  }, WATCH_MS)
}

function isAlive(id: number): boolean {
  try {
    return process.kill(id, 0)
  } catch {
    return false
  }
}

// Ctrl+C in the terminal reaches the whole process group, and is meant for the host.
process.on('SIGINT', () => {})
const [address, host] = process.argv.slice(2)
if (address) listen(address, Number(host))
else serve(process.stdin, process.stdout).on('close', end)
