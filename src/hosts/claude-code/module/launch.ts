/** The command that starts the worker. The build leaves this file out, and `install` writes it with the real paths. */
export const WORKER: readonly string[] = []
