// The child process in which a host's plugin has its work done. It answers each JSON line on its input with one on
// its output. It ends when its input does, as that does with the host.
import { createInterface } from 'node:readline'
import { reasonOf } from '../../service/host/notices.js'
import { type Answer, type Call, workerMethods } from './methods.js'

/** What is cut off after this is not lost: the store commits in batches, and the next reading resumes there. */
const CLOSING_MS = 500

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

process.stdout.on('error', () => process.exit())
// Ctrl+C in the terminal reaches the whole process group, and is meant for the host.
process.on('SIGINT', () => {})
createInterface({ input: process.stdin })
  .on('line', async (line) => process.stdout.write(`${JSON.stringify(await answer(line))}\n`))
  .on('close', () => {
    setTimeout(process.exit, CLOSING_MS)
    close().finally(() => process.exit())
  })
