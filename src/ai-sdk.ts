export { type Middleware, threadkeep } from './adapters/ai-sdk/middleware.js'
export { recallTool } from './adapters/ai-sdk/recall-tool.js'
export type { MiddlewareOptions } from './adapters/options.js'
export { type CompactionEvent, type Report, type Savings, UnknownWindowError } from './service/keeper/index.js'
