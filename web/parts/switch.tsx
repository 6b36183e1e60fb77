interface SwitchProps {
  label: string
  isOn: boolean
  onChange(isOn: boolean): void
}

export const Switch = ({ label, isOn, onChange }: SwitchProps) => (
  <button type="button" class="switch" role="switch" aria-checked={isOn} onClick={() => onChange(!isOn)}>
    <span>{label}</span>
    <span class="switch-track" />
  </button>
)
