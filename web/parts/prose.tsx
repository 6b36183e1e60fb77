const FENCE = /^ {0,3}```[^\n`]*\n([\s\S]*?)(?:\n {0,3}```[ \t]*$|(?![\s\S]))\n?/m
const TABLE = /^(\|[^\n]*\n\|[-:| ]+(?:\n\|[^\n]*)+)/m
const EMPHASIS = /(`[^`\n]{1,300}`|\*\*[^*\n]{1,300}\*\*|^#{1,4} [^\n]+)/m

/** Code spans, bold and headings. Each becomes an element that holds only text: no link, image or HTML ever does. */
export const Inline = ({ text }: { text: string }) => (
  <>
    {text.split(EMPHASIS).map((part, index) => {
      if (index % 2 === 0) return part
      if (part.startsWith('`')) return <code key={index}>{part.slice(1, -1)}</code>
      return (
        <strong key={index}>
          <Inline text={part.startsWith('#') ? part.replace(/^[# ]+/, '') : part.slice(2, -2)} />
        </strong>
      )
    })}
  </>
)

const Table = ({ text }: { text: string }) => (
  <table>
    <tbody>
      {text
        .split('\n')
        .toSpliced(1, 1)
        .map((line, row) => (
          <tr key={row}>
            {line
              .trim()
              .replace(/^\||\|$/g, '')
              .split(/(?<!\\)\|/)
              .map((cell, column) => (
                <td key={column}>
                  <Inline text={cell.trim().replaceAll('\\|', '|')} />
                </td>
              ))}
          </tr>
        ))}
    </tbody>
  </table>
)

const Paragraphs = ({ text }: { text: string }) => (
  <>
    {text
      .split(TABLE)
      .map((part, index) =>
        index % 2 === 0 ? <Inline key={index} text={part.trim()} /> : <Table key={index} text={part} />,
      )}
  </>
)

/** As `Inline`, with code blocks and tables. */
export const Prose = ({ text }: { text: string }) => (
  <div class="prose" dir="auto">
    {text
      .split(FENCE)
      .map((part, index) => (index % 2 === 0 ? <Paragraphs key={index} text={part} /> : <pre key={index}>{part}</pre>))}
  </div>
)
