import type { ComponentChildren } from 'preact'
import { Icon } from './icon.js'

export const Form = ({ onSubmit, ...rest }: { onSubmit(): void; class?: string; children: ComponentChildren }) => (
  <form
    {...rest}
    onSubmit={(event) => {
      event.preventDefault()
      onSubmit()
    }}
  />
)

interface FieldProps {
  label: string
  placeholder?: string
  value: string
  onChange(value: string): void
}

export const Field = ({
  label,
  onChange,
  type = 'text',
  ...rest
}: FieldProps & { type?: 'text' | 'search' | 'password' }) => (
  <input
    {...rest}
    // Preact types each kind of input apart, though these three take the same attributes.
    type={type as 'text'}
    aria-label={label}
    autocomplete="off"
    onInput={(event) => onChange(event.currentTarget.value)}
  />
)

export const SearchBox = (props: FieldProps) => (
  <div class="search-box">
    <Icon name="search" />
    <Field {...props} type="search" />
  </div>
)
