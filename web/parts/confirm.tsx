import type { ComponentChildren } from 'preact'
import { useId, useLayoutEffect, useRef } from 'preact/hooks'

interface ConfirmProps {
  title: string
  action: string
  isDangerous?: boolean
  onConfirm(): void
  /** Called however the dialog ends. */
  onClose(): void
  children: ComponentChildren
}

export function Confirm({ title, action, isDangerous, onConfirm, onClose, children }: ConfirmProps) {
  const dialog = useRef<HTMLDialogElement>(null)
  const id = useId()
  useLayoutEffect(() => dialog.current?.showModal(), [])
  function confirm() {
    dialog.current?.close()
    onConfirm()
  }
  return (
    <dialog ref={dialog} aria-labelledby={id} onClose={onClose}>
      <h2 id={id}>{title}</h2>
      {children}
      <div class="buttons">
        <button type="button" class="button" onClick={() => dialog.current?.close()}>
          Cancel
        </button>
        <button type="button" class={`button ${isDangerous ? 'danger' : 'primary'}`} onClick={confirm}>
          {action}
        </button>
      </div>
    </dialog>
  )
}
