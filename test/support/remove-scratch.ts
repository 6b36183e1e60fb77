import { rm } from 'node:fs/promises'
import { setTimeout as sleep } from 'node:timers/promises'

const ATTEMPTS = 100

/** A process that is ending may still write there, and Node's own retries do not list the folder again. */
export async function removeScratch(folder: string): Promise<void> {
  for (let attempt = 1; ; attempt++) {
    try {
      return await rm(folder, { recursive: true, force: true })
    } catch (error) {
      if (attempt === ATTEMPTS) throw error
      await sleep(100)
    }
  }
}
