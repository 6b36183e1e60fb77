import type { ComponentChildren } from 'preact'
import { useId } from 'preact/hooks'

export function SettingField({
  label,
  hint,
  children,
}: {
  label: string
  hint: ComponentChildren
  children(names: { id: string; 'aria-describedby': string }): ComponentChildren
}) {
  const id = useId()
  return (
    <div class="setting-field">
      <div>
        <label for={id}>{label}</label>
        <p id={`${id}-hint`}>{hint}</p>
      </div>
      {children({ id, 'aria-describedby': `${id}-hint` })}
    </div>
  )
}

interface AmountProps {
  label: string
  hint: string
  unit: string
  min: number
  max: number
  step?: 'any'
  value: string
  onChange(value: string): void
}

/** The slider repeats the number field for a pointer, so the keyboard skips it. */
export function Amount({ label, hint, unit, step, onChange, ...range }: AmountProps) {
  const onInput = (event: { currentTarget: HTMLInputElement }) => onChange(event.currentTarget.value)
  return (
    <SettingField label={label} hint={hint}>
      {(names) => (
        <div class="amount">
          <input type="range" {...range} tabIndex={-1} aria-hidden="true" onInput={onInput} />
          <input type="number" {...range} {...names} step={step} required onInput={onInput} />
          <span>{unit}</span>
        </div>
      )}
    </SettingField>
  )
}
