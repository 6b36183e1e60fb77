import { storeFile } from '../../src/service/home.js'
import { FileFeed } from '../../src/service/ingest/file-feed.js'
import { Ingester } from '../../src/service/ingest/ingester.js'
import { openStore } from '../../src/store/open.js'
import { timeInTurn } from '../speed/timing.js'
import type { GrowingTranscript } from './growing-transcript.js'

/** Milliseconds to store each transcript, and then one more line of it. */
export async function timeIngest(
  transcripts: readonly GrowingTranscript[],
): Promise<{ first: number; append?: number }[]> {
  const runs = []
  for (const transcript of transcripts) {
    const store = await openStore(storeFile(transcript.home))
    const ingester = new Ingester(store, new FileFeed(transcript.file))
    const start = performance.now()
    await ingester.sync()
    const prepare = () => {
      transcript.append()
      return () => ingester.sync()
    }
    runs.push({ store, first: performance.now() - start, task: { prepare, warmUps: 10, samples: 51 } })
  }
  const appends = await timeInTurn(runs.map(({ task }) => task))
  for (const { store } of runs) await store.close()
  return runs.map(({ first }, index) => ({ first, append: appends[index] }))
}
