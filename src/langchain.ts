export { threadkeepMiddleware } from './adapters/langchain/middleware.js'
export type { MiddlewareOptions } from './adapters/options.js'
export { type CompactionEvent, type Report, type Savings, UnknownWindowError } from './service/keeper/index.js'
