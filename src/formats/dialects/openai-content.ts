import { attachment } from '../attachment.js'
import { type Fields, fields, string } from '../json.js'
import { attachmentPart, contentParts, type Part, textPart, unknownPart } from './part.js'

/** Content of either OpenAI format: they name the same blocks differently. */
export const openAiParts = (content: unknown): Part[] => contentParts(content, readBlock)

function readBlock(block: Fields): Part {
  switch (block.type) {
    case 'text':
    case 'input_text':
    case 'output_text':
    case 'summary_text':
    case 'reasoning_text':
      return textPart(block.text)
    case 'refusal':
      return textPart(block.refusal)
    case 'image_url':
    case 'input_image':
    case 'computer_screenshot':
      return attachmentPart(
        attachment({ url: string(block.image_url) ?? string(fields(block.image_url).url) }, 'image'),
      )
    case 'input_audio': {
      const { data, format } = fields(block.input_audio)
      return attachmentPart(attachment({ data: string(data), mediaType: `audio/${string(format) ?? 'wav'}` }))
    }
    case 'file':
      return readFile(fields(block.file))
    case 'input_file':
      return readFile(block)
    default:
      return unknownPart(block)
  }
}

function readFile(file: Fields): Part {
  const data = string(file.file_data)
  const source = data?.startsWith('data:') ? { url: data } : { data, url: string(file.file_url) }
  return attachmentPart(attachment({ ...source, name: string(file.filename) }, 'document'))
}
