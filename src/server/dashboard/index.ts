export { dashboardApi } from './api.js'
export { dashboardPages } from './pages.js'
