export { type Ending, type ScriptOptions, scripts } from './arbitraries.js'
export { API_FORMATS, type ApiFormat, render } from './render.js'
export { type Message, PNG } from './renderer.js'
export * from './script.js'
