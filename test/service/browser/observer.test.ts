import { test } from 'vitest'
import { observe } from '../../../src/service/observer/index.js'
import { CAUSE, CHECKOUT, edits, scripted } from '../../observer/checkout.js'
import { dashboard, lacks, shows } from './dashboard.js'

test("the observer's notes arrive live, marked as its own, and can be dropped", async () => {
  const { page, post, open, store, home, region } = await dashboard()
  await post('cards', CHECKOUT)
  await open('cards')
  await shows(region('Rules and pins'), 'Always use tabs')

  const account = { ...CAUSE, kind: 'account', text: 'The cause is found, and the retries are moving into the queue.' }
  await observe(store, 'channel/acme/cards', { model: scripted('small', edits(CAUSE, account)), home, isByHand: true })
  await shows(region('Observer'), /retries are moving into the queue[\s\S]*Cost: .* of the conversation's own/)
  const note = region('Insights').getByRole('listitem').filter({ hasText: CAUSE.text })
  await shows(note, /^observer/)

  await note.getByRole('button', { name: 'Correct' }).click()
  await note.getByRole('button', { name: 'Drop' }).click()
  await lacks(page.locator('.side'), CAUSE.text)
})
