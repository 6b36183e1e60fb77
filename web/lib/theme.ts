import { Cell } from './cell.js'

const KEY = 'threadkeep.theme'

export const THEMES = ['system', 'light', 'dark'] as const
export type Theme = (typeof THEMES)[number]

export const theme = new Cell<Theme>(THEMES.find((each) => each === localStorage.getItem(KEY)) ?? 'system')

document.documentElement.dataset.theme = theme.value
theme.watch((chosen) => {
  document.documentElement.dataset.theme = chosen
  localStorage.setItem(KEY, chosen)
})
