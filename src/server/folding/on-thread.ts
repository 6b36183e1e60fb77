import { Worker } from 'node:worker_threads'
import { StoreError } from '../../store/store-error.js'
import { builtFile } from '../built-file.js'
import { type Answer, type Call, received, type ThreadData } from './messages.js'
import type { Folding } from './tasks.js'

export interface FoldingThread {
  folding: Folding
  /** Call it once no task is running. */
  close(): Promise<void>
}

/**
 * Runs the tasks on a thread with its own connections, so that a long history holds up no append or context read. Where
 * the thread dies, as for want of memory, its tasks fail and the next one starts another.
 */
export function foldingOnThread(workerData: ThreadData): FoldingThread {
  const waiting = new Map<number, { resolve(result: unknown): void; reject(error: unknown): void }>()
  let serial = 0
  let exited = Promise.resolve()
  let worker: Worker | undefined

  function start(): Worker {
    const started = new Worker(builtFile('folding-thread.js'), { workerData })
    let cause: unknown
    started.on('message', (answer: Answer) => {
      const call = waiting.get(answer.serial)
      waiting.delete(answer.serial)
      if ('error' in answer) call?.reject(received(answer.error))
      else call?.resolve(answer.result)
    })
    started.on('error', (error: NodeJS.ErrnoException) => {
      // Its only input errors come from opening the store.
      cause = error.name === 'InputError' ? new StoreError(error.message) : error
    })
    exited = new Promise((resolve) =>
      started.on('exit', () => {
        worker = undefined
        for (const { reject } of waiting.values()) reject(cause ?? new Error('The folding thread has ended.'))
        waiting.clear()
        resolve()
      }),
    )
    return started
  }

  const call = (task: Call['task'], args: unknown[]) =>
    new Promise((resolve, reject) => {
      worker ??= start()
      waiting.set(++serial, { resolve, reject })
      worker.postMessage({ serial, task, args } satisfies Call)
    })

  return {
    folding: new Proxy({} as Folding, {
      get:
        (_, task: Call['task']) =>
        (...args: unknown[]) =>
          call(task, args),
    }),
    close() {
      worker?.postMessage('close')
      return exited
    },
  }
}
