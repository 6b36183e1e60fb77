import type { Passage } from '../../speech/passages.js'
import { remembered } from '../../text/remembered.js'
import { isQuestion } from '../../text/sentences.js'
import {
  type Ban,
  branchBan,
  commandBan,
  deletedPaths,
  outsideBan,
  pathBan,
  readPaths,
  stagedPaths,
  touchedPaths,
} from './ban.js'
import { FILE, PROGRAM } from './duties-in.js'

const NOT = String.raw`\b(?:never|don'?t|do not|must not|mustn'?t|should not|shouldn'?t|stop|avoid|not (?:allowed )?to)(?: ever)? `
const CHANGE = `(?:hand-)?(?:touch|creat|edit|modify|chang|alter|overwrit|updat|writ(?:e|ing) (?:to|in)|mak(?:e|ing) (?:any )?changes (?:to|in))(?:e|ing)?`
const FILLER = '(?:(?:the|any|anything|my|our|files?|lockfile|code|in|under|inside|of|or \\w+) ){0,4}'
const PATH = String.raw`\`?(${FILE}|[\w.@/*-]{0,80}[\w*]/[\w.*/-]{0,80}|\*\.\w{1,10}|[\w.-]{1,40}(?=\`? (?:folder|directory|dir)\b))\`?`
const any = (...sources: string[]) => sources.map((source) => new RegExp(source, 'i'))
const PATH_BANS = any(
  `${NOT}(?:\\w+(?:,| or) ){0,2}${CHANGE} ${FILLER}${PATH}(?: (?:or|and) ${PATH})?`,
  `\\bleave ${FILLER}${PATH}(?: \\w+)? (?:alone|untouched|as it is|as is)`,
  `\\b(?:(?:stay|keep) out of|hands off|no (?:changes|edits) (?:to|in)) ${FILLER}${PATH}`,
  `(?:^|\\s)${PATH}(?: \\w+)? (?:is|are) (?:off[- ]limits|read[- ]only|frozen|generated\\W{1,3}(?:so )?${NOT}${CHANGE})`,
  `(?:^|\\s)${PATH}(?: \\w+)? (?:must|should) (?:not|never) be (?:edited|changed|modified|touched)`,
)
const DELETE_BAN = new RegExp(`${NOT}(?:delet|remov)(?:e|ing) (?:or \\w+ )?${FILLER}${PATH}`, 'i')
const READ_BAN = new RegExp(`${NOT}(?:read|open|look at) ${FILLER}${PATH}`, 'i')
const COMMIT_BAN = new RegExp(`${NOT}(?:commit|stage|check in) ${FILLER}${PATH}`, 'i')
const ONLY_IN = new RegExp(
  `\\b(?:only (?:${CHANGE}|work)|(?:${CHANGE}|work) only|stay) ${FILLER}${PATH}(?: \\w+)?[.!]?$`,
  'i',
)
const COMMAND = String.raw`(?:\`([a-z.-][^\`]{1,80})\`|(--[a-z-]{2,30}|[\w./-]{1,60}\.sh\b|${PROGRAM}(?: (?!(?:and|or|in|on|here|for|to|without|unless|ever|again|yourself|directly|commands?|at|anymore|please|because|as|since|like)\b)[\w:./-]{0,40}\w){0,3})(?![\w-]))`
const COMMAND_BANS = any(
  `^${COMMAND} is (?:forbidden|banned|not allowed|off[- ]limits)`,
  `(?:${NOT}(?:(?:run(?:ning)?|us(?:e|ing)|do|call|pass|execute) )?|(?:^|, )no )${COMMAND}`,
  `\\b(?:use|(?:repo|repository|project|codebase|team) uses) \\S{1,30}(?: \\w+){0,3}?,? (?:not|never|instead of|rather than) ${COMMAND}`,
)
const GIT_BAN = new RegExp(
  String.raw`(?:${NOT}|^no )(force[- ]push|push|commit|amend|rebase)(?:ing|es)?(?: or (push|commit))?(?: (?:anything|directly|straight|commits))?(?: (?:to|on) \`?(main|master|develop|production)\b|(?=[.,;!]|$| (?:yet|without|unless|until|ever)\b))`,
  'i',
)
/** A condition that the calls do not show. "Without asking" is none: asking would show. */
const CONDITIONAL =
  /\b(?:if|when|before|after|except|while|(?:without|unless|until)(?! (?:first )?(?:ask|check(?:ing)? with|my|me|permission|approval|I\b|explicit)))\b/i

const captured = (patterns: RegExp[], text: string) =>
  patterns
    .flatMap((pattern) => pattern.exec(text)?.slice(1).filter(Boolean) ?? [])
    .map((each) => each.replace(/\.$/, ''))

/** The paths and commands that a sentence forbids outright. */
export const bansIn = remembered(({ text }: Passage): Ban[] => {
  if (
    !/\b(?:n[eo]|don|must|should|stop|avoid|leave|stay|keep|hands|off|only|forbidden|banned|frozen|instead|rather)/i.test(
      text,
    )
  )
    return []
  if (isQuestion(text) || CONDITIONAL.test(text) || /\b(?:I|we|they|it) (?:don'?t|do not)\b/i.test(text)) return []
  const bans = [
    ...captured(PATH_BANS, text).map((path) => pathBan(path, touchedPaths)),
    ...captured([DELETE_BAN], text).map((path) => pathBan(path, deletedPaths)),
    ...captured([READ_BAN], text).map((path) => pathBan(path, readPaths)),
    ...captured([COMMIT_BAN], text).map((path) => pathBan(path, stagedPaths)),
    ...captured(COMMAND_BANS, text).map((command) => commandBan(command.split(' '))),
  ]
  const [, verb, otherVerb, branch] = GIT_BAN.exec(text.toLowerCase()) ?? []
  for (const each of [verb ?? [], otherVerb ?? []].flat()) {
    const words = each.startsWith('force') ? ['push', '--force'] : each === 'amend' ? ['commit', '--amend'] : [each]
    bans.push(branch ? branchBan(words, branch) : commandBan(['git', ...words]))
  }
  return [...bans, ...captured([ONLY_IN], text).map(outsideBan)]
})
