/** What `install` tells an extension. A host's own runtime may be Bun, where the store's addon does not load. */
export interface Runtime {
  node: string
  /** The path of dist/hooks/worker.js. */
  worker: string
}
