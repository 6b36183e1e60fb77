export interface Job {
  conversation: string
  finish(): Promise<void>
}

/** Conversations that wait for work, first come first served. One that is waiting already is not added again. */
export interface JobQueue {
  add(conversations: readonly string[]): Promise<void>
  take(): Promise<Job | undefined>
  close(): Promise<void>
}

/** For one node. What it loses when the process ends is still due, and is found again. */
export function memoryQueue(): JobQueue {
  const [waiting, running] = [new Set<string>(), new Set<string>()]
  return {
    async add(conversations) {
      for (const id of conversations) if (!running.has(id)) waiting.add(id)
    },
    async take() {
      const [conversation] = waiting
      if (conversation === undefined) return undefined
      waiting.delete(conversation)
      running.add(conversation)
      return { conversation, finish: async () => void running.delete(conversation) }
    },
    close: async () => waiting.clear(),
  }
}
