const PATHS = {
  alert: 'M8 2.2 14.3 13.3H1.7ZM8 6.5v3M8 11.4v.1',
  back: 'M9.8 3.5 5.3 8l4.5 4.5',
  check: 'm3.2 8.4 3.1 3.1 6.5-7',
  chevron: 'M6.2 3.5 10.7 8l-4.5 4.5',
  clip: 'M12.5 7.5 8 12a2.8 2.8 0 0 1-4-4l5-5a1.9 1.9 0 0 1 2.7 2.7L7 10.4',
  close: 'm4 4 8 8M12 4l-8 8',
  compact: 'M8 1.5v4M5.8 3.6 8 5.8l2.2-2.2M8 14.5v-4M5.8 12.4 8 10.2l2.2 2.2M2.5 8h11',
  dark: 'M13.3 9.6A5.6 5.6 0 0 1 6.4 2.7a5.6 5.6 0 1 0 6.9 6.9Z',
  down: 'M8 3v10M4 9l4 4 4-4',
  leave: 'M6.5 2.5h-3v11h3M10.5 5l3 3-3 3M13.5 8h-7',
  light:
    'M8 5.4a2.6 2.6 0 1 0 0 5.2 2.6 2.6 0 0 0 0-5.2ZM8 1.3v1.4M8 13.3v1.4M1.3 8h1.4M13.3 8h1.4M3.3 3.3l1 1M11.7 11.7l1 1M3.3 12.7l1-1M11.7 4.3l1-1',
  more: 'M3 7.6v.8M8 7.6v.8M13 7.6v.8',
  pin: 'M5.5 2.5h5l-.6 4 2.1 2.7H4l2.1-2.7ZM8 9.2V14',
  search: 'M7 2.6a4.4 4.4 0 1 0 0 8.8 4.4 4.4 0 0 0 0-8.8ZM10.3 10.3l3.3 3.3',
  system: 'M2 3h12v8H2ZM5.5 13.7h5M8 11v2.7',
  trash: 'M2.8 4.3h10.4M6.2 4.3V2.5h3.6v1.8M4.2 4.3l.6 9.2h6.4l.6-9.2',
  undo: 'M5.5 3 2.5 6l3 3M2.5 6h7a3.7 3.7 0 0 1 0 7.4H7',
}

export type IconName = keyof typeof PATHS

export const Icon = ({ name }: { name: IconName }) => (
  <svg class={`icon icon-${name}`} viewBox="0 0 16 16" aria-hidden="true">
    <path d={PATHS[name]} />
  </svg>
)
