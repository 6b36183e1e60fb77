import { excerpt } from '../text/excerpt.js'
import type { Facts } from './facts.js'
import type { Step } from './step.js'

const SKILLS_KEPT = 8
/** How each host opens a skill's text. */
const OPENINGS = [
  /^Base directory for this skill: (?<place>.*[/\\](?<name>[^/\\\r\n]+))/,
  /^(?:<skill>)?\s*<name>(?<name>[^<]+)<\/name>(?:\s*<path>(?<place>[^<]+))?/,
  /^<skill name="(?<name>[^"]+)"(?: location="(?<place>[^"]+))?/,
]

function noteSkill(facts: Facts, name: string, place: string | undefined, ref: number): void {
  // A plugin's skill is called with a prefix that its folder lacks.
  const bare = name.slice(name.lastIndexOf(':') + 1).replace(/\s+/g, '-')
  const lines = place ? [excerpt(place, 200)] : []
  facts.set({ topic: 'Skill', subject: excerpt(bare, 80), state: 'recall its text to follow it', lines, ref })
  facts.keepNewest('Skill', SKILLS_KEPT)
}

export function noteSkillText(facts: Facts, text: string, ref: number): void {
  const opening = text.slice(0, 600)
  const { name, place } = OPENINGS.map((pattern) => pattern.exec(opening)?.groups).find(Boolean) ?? {}
  if (name) noteSkill(facts, name, place, ref)
}

export function noteSkillCall(facts: Facts, { name: tool, input, ref }: Step): void {
  const name = input.skill ?? input.name
  if (/^(?:activate_)?skill$/i.test(tool) && typeof name === 'string') noteSkill(facts, name, undefined, ref)
}
