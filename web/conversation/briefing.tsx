import { RefLink } from './ref-link.js'

const EXCERPT = /^\[(\d{1,9})\] (\w+(?: \([^()]{1,80}\))?:)(.*)$/s

/** A briefing as the model reads it, with its references as links. Only a line's first column can start an excerpt. */
export const Briefing = ({ text }: { text: string }) => (
  <div class="briefing">
    {text.split(/\n(?! {2})/).map((block, index) => {
      const [, ref, label, words] = EXCERPT.exec(block) ?? []
      if (ref === undefined)
        return block.startsWith('#') ? (
          <h4 key={index}>{block.replace(/^#+ /, '')}</h4>
        ) : (
          block && <p key={index}>{block}</p>
        )
      return (
        <div key={index} class="excerpt">
          <span>
            <RefLink to={Number(ref)} />
          </span>
          <span>
            <b>{label}</b>
            {words?.replaceAll('\n  ', '\n')}
          </span>
        </div>
      )
    })}
  </div>
)
