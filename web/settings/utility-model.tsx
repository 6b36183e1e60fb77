import { BUILT_IN, type Draft } from './draft.js'
import { SettingField } from './fields.js'

const PROVIDERS: Record<string, { title: string; example?: string; key?: string }> = {
  [BUILT_IN]: { title: 'Built-in (no model)' },
  anthropic: { title: 'Anthropic', example: 'claude-sonnet-4-6', key: 'ANTHROPIC_API_KEY' },
  openai: { title: 'OpenAI', example: 'gpt-5', key: 'OPENAI_API_KEY' },
  compatible: { title: 'OpenAI-compatible server', example: 'qwen3' },
}

export function UtilityModel({ draft, edit }: { draft: Draft; edit(changes: Partial<Draft>): void }) {
  const { example, key } = PROVIDERS[draft.provider] ?? {}
  const text = (name: 'model' | 'address') => ({
    value: draft[name],
    spellcheck: false,
    onInput: (event: { currentTarget: HTMLInputElement }) => edit({ [name]: event.currentTarget.value }),
  })
  return (
    <section class="card setting">
      <header>
        <h2>Utility model</h2>
        <p>
          Built-in compaction needs no model, and nothing leaves this service. A model that you choose reads the
          channels in the background, except those that have opted out, and adds its notes to the ledger.
        </p>
      </header>
      <SettingField
        label="Provider"
        hint={
          key ? (
            <>
              The service reads its key from <code>{key}</code>.
            </>
          ) : (
            'Who writes the notes.'
          )
        }
      >
        {(names) => (
          <select
            {...names}
            value={draft.provider}
            onChange={(event) => edit({ provider: event.currentTarget.value, model: '', address: '' })}
          >
            {Object.entries(PROVIDERS).map(([name, { title }]) => (
              <option key={name} value={name}>
                {title}
              </option>
            ))}
          </select>
        )}
      </SettingField>
      {draft.provider !== BUILT_IN && (
        <SettingField label="Model" hint="Its name, as the provider's API takes it.">
          {(names) => <input type="text" {...names} {...text('model')} required placeholder={`Such as ${example}`} />}
        </SettingField>
      )}
      {(draft.provider === 'compatible' || draft.address) && (
        <SettingField label="Base URL" hint="Of Ollama, llama.cpp, vLLM or the like.">
          {(names) => (
            <input
              type="url"
              {...names}
              {...text('address')}
              required
              placeholder="Such as http://127.0.0.1:11434/v1"
            />
          )}
        </SettingField>
      )}
    </section>
  )
}
