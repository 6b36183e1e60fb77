import { type MessagePort, parentPort, workerData } from 'node:worker_threads'
import { storeFile } from '../../service/home.js'
import { openStore, storeOn } from '../../store/open.js'
import { engineAt } from '../../store/open-url.js'
import { type Answer, type Call, sendable, type ThreadData } from './messages.js'
import { foldingTasks } from './tasks.js'

/** The thread runs one fold at a time, so more would stand idle. */
const CONNECTIONS = 4

const port = parentPort as MessagePort
const { home, database } = workerData as ThreadData
const store = await (database === undefined
  ? openStore(storeFile(home))
  : engineAt(database, CONNECTIONS).then(storeOn))
const tasks = foldingTasks(store, home) as Record<Call['task'], (...args: unknown[]) => Promise<unknown>>
const answer = (message: Answer) => port.postMessage(message)

port.on('message', (call: Call | 'close') => {
  if (call === 'close') return void store.close().finally(() => process.exit())
  const { serial, task, args } = call
  tasks[task](...args)
    .then((result) => answer({ serial, result }))
    .catch((error: unknown) => answer({ serial, error: sendable(error) }))
})
