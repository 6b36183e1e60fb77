export { storeFile } from '../home.js'
export { latestDocument } from './latest-document.js'
export { hostPlaces, namedPlace } from './places.js'
export { RECENT_HOURS, Watcher } from './watcher.js'
