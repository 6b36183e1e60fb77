import { useCell } from '../lib/cell.js'
import { notice, useAction } from '../lib/notices.js'
import { Icon } from './icon.js'

export function Toast() {
  const shown = useCell(notice)
  const [run] = useAction()
  const undo = shown?.undo
  return (
    <div class="toast-place" role="status">
      {shown && (
        <div class={`toast ${shown.isError ? 'bad' : 'good'}`}>
          <Icon name={shown.isError ? 'alert' : 'check'} />
          <span>{shown.text}</span>
          {undo && (
            <button type="button" class="link" onClick={() => run(() => undo().then(() => 'Undone.'))}>
              Undo
            </button>
          )}
          <button type="button" class="icon-button" aria-label="Dismiss" onClick={() => notice.set(undefined)}>
            <Icon name="close" />
          </button>
        </div>
      )}
    </div>
  )
}
