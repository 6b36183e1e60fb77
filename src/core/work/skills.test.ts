import { expect, it } from 'vitest'
import { afterRounds, chores, compacted, section } from '../../../test/support/compacting.js'
import { call, say, user } from '../../../test/support/histories/script.js'

const STATE = 'Skill (recall its text to follow it):'

it.each([
  ['Claude Code', 'Base directory for this skill: /home/a/skills/release\n\nTag it.', '/home/a/skills/release'],
  ['Windows', 'Base directory for this skill: C:\\skills\\release\r\n\r\nTag it.', 'C:\\skills\\release'],
  ['Codex', '<skill>\n<name>release</name>\n<path>/s/SKILL.md</path>\nTag it.\n</skill>', '/s/SKILL.md'],
  ['pi', '<skill name="release" location="/s/SKILL.md">\nTag it.\n</skill>', '/s/SKILL.md'],
])('names a skill that was loaded, in the form of %s', (_, text, place) => {
  const script = [
    user('Cut the release.'),
    call('Skill', { skill: 'ops:release' }, 'Launching'),
    user(text),
    say('Done.'),
  ]
  const state = section(afterRounds([[...chores(3), ...script], chores(1)]), 'State')
  expect(state.match(/^Skill.*\n.*/gm)).toEqual([`${STATE} release\n  | ${place}`])
})

it('names a skill that a tool returned, and none that failed to load', () => {
  const calls = [call('skill', { name: 'release' }, 'Tag it.'), call('skill', { name: 'x' }, 'None', { failed: true })]
  const state = section(compacted([...chores(3), user('Cut the release.'), ...calls, say('Done.')]), 'State')
  expect(state.match(/^Skill.*/gm)).toEqual([`${STATE} release`])
})
