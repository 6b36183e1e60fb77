import { describe, expect, it } from 'vitest'
import { type NewDatabase, runService } from './running.js'

export function settingsSuite(newDatabase: NewDatabase): void {
  describe('the settings', () => {
    it('are one truth, singly or together, on every node', async () => {
      const connect = await newDatabase()
      const { admin } = await runService(await connect())
      const other = (await runService(await connect())).admin
      const read = async (name: string) => (await other.get(`/settings/${name}`)).body
      expect(await read('auto_compaction')).toEqual({
        value: { enabled: false, threshold_percent: 70, cooldown_minutes: 30 },
      })
      await admin.put('/settings/auto_compaction_threshold', { value: 0.57 })
      expect((await read('auto_compaction')).value.threshold_percent).toBe(57)
      await admin.put('/settings/auto_compaction', { value: { enabled: true, threshold_percent: 95 } })
      expect(await read('auto_compaction_threshold')).toEqual({ value: 0.95 })
      expect(await read('auto_compaction_enabled')).toEqual({ value: true })
      expect(await read('auto_compaction_cooldown_minutes')).toEqual({ value: 30 })
    })

    it('refuse a value out of range, and change nothing', async () => {
      const { admin } = await runService(await (await newDatabase())())
      const before = (await admin.get('/settings')).body
      const bad = {
        auto_compaction_enabled: ['true', 1, null],
        auto_compaction_threshold: [0.09, 0.96, 70],
        auto_compaction_cooldown_minutes: [4, 361, 5.5],
        auto_compaction: [
          { enabled: true, threshold_percent: 0.7 },
          { enabled: true, misspelt: 1 },
        ],
        utility_model: ['', 'gpt', 'compatible/m@http://user:secret@localhost/v1'],
      }
      for (const [name, values] of Object.entries(bad))
        for (const value of values) expect((await admin.put(`/settings/${name}`, { value })).status).toBe(400)
      expect((await admin.get('/settings')).body).toEqual(before)
    })
  })
}
