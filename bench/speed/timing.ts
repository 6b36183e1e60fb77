import { median } from '../numbers.js'

export interface Task {
  /** Makes a fresh input, untimed, and returns the work to time. */
  prepare(): () => unknown
  warmUps: number
  samples: number
}

/** The median milliseconds of each task. Tasks take turns, so that a busy spell of the machine slows all alike. */
export async function timeInTurn(tasks: readonly Task[]): Promise<number[]> {
  const timed = tasks.map((task) => ({ ...task, times: [] as number[] }))
  const passes = Math.max(...tasks.map(({ warmUps, samples }) => warmUps + samples))
  for (let pass = 0; pass < passes; pass++) {
    for (const { prepare, warmUps, samples, times } of timed) {
      if (pass >= warmUps + samples) continue
      const work = prepare()
      const start = performance.now()
      await work()
      if (pass >= warmUps) times.push(performance.now() - start)
    }
  }
  return timed.map(({ times }) => median(times))
}
