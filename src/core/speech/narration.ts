const ANNOUNCES =
  /^(?:(?:ok(?:ay)?|good|great|perfect|now|next|first|then|so|also|finally|alright)[,.!]? ){0,2}(?:let me(?! know)|let's|i'll|i will|i'm (?:going to|now|checking|reading|looking|running)|i (?:also )?need to|time to|now (?:for|to|the)|(?:now|also|next,?) (?:add|update|run|fix|check|verify|test|replace|remove|create|write|wire|move|use|commit)|update the)\b|^(?:現在|现在|接下來|接下来|讓我|让我)/i
const PLEASANTRY =
  /^(?:(?:you're|you are) (?:absolutely |totally |completely )?(?:right|welcome|correct)|(?:good|great|excellent|nice|fair) (?:catch|point|question|call|idea|observation|news)|perfect|great|excellent|good|sure|absolutely|of course|got it|understood|noted|sounds (?:good|great)|right|exactly|ok(?:ay)?|thanks?(?: you)?|no response requested|now i (?:have|understand|see)\b.{0,70}|i see(?: the \w+)?|(?:please )?let me know\b.*|here'?s (?:a|the) summary\b.{0,40}|is there anything else.*)[.!:?]?$/i

/** Whether an agent's sentence only says what it is about to do. */
export const announcesWork = (sentence: string): boolean => ANNOUNCES.test(sentence)

export const isPleasantry = (sentence: string): boolean => sentence.length < 160 && PLEASANTRY.test(sentence)

const ABOUT_TO_LOOK =
  /(?:^|[.!] |\n)(?:(?:now|first|next),? )?(?:let me (?!know)|i['’]ll (?:now|start|check|look|read|run|first)\b)[^.!?\n]{0,200}[.…]?$/i

/** Whether a text breaks off ahead of a call, so that it is not the reply that closes a turn. */
export function breaksOff(text: string): boolean {
  const end = text.slice(-300).trimEnd()
  return /[:：]$/.test(end) || (text.length < 400 && ABOUT_TO_LOOK.test(end)) || /^no response requested\.$/i.test(end)
}

const ADMITS =
  /^\s*(?:no, )?(?:you'?re (?:absolutely |completely )?right|you are right|i'?m not sure|i was wrong|my mistake|i (?:misread|misunderstood|assumed)|correction\b|sorry, )/i

/** Whether an agent's text opens by conceding that its last reply was at fault. */
export const admitsError = (text: string): boolean => ADMITS.test(text.slice(0, 80))
