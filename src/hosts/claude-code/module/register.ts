// The plugin's function hooks. They run inside Claude Code, without Node, and leave all real work to the worker.
// The host reads this module's source to see what it hooks and calls, so event names and `$` are spelt out.
// It refuses the whole module if `$` is passed to anything but a function declaration.
import { jobsAt } from '../events.js'
import { onCompact, onCompactFailed } from './compaction.js'
import type { On } from './engine.js'
import { noteRow } from './rows.js'
import { heard, inBackground } from './session.js'
import { onToolCall, registerTools } from './tools.js'
import { onCompactNow, onPrompt, onTurnEnd, sync, TICK_MS, tick } from './turns.js'

export function register(on: On): void {
  on('session.start', async ($, e, next) => {
    await $.env.set('THREADKEEP_MODULE_IN', (await $.process.hookEnv()).CLAUDE_PID)
    await registerTools($)
    await $.command.register({
      name: 'compact-now',
      description: 'Check the work in flight, save a snapshot, and compact',
      argumentHint: '[--yes] [--force] [next action]',
    })
    inBackground($, sync($))
    $.clock.every(TICK_MS, () => inBackground($, tick($)))
    return next(e)
  })

  on('session.compact', onCompact).catch(onCompactFailed)
  on('session.append', { door: ['delivery', 'response', 'prompt'] }, (_$, e, next) => {
    noteRow(e)
    return next(e)
  })
  on('prompt.submit', onPrompt)
  on('command.run', { command: 'compact-now' }, onCompactNow)

  on('turn.start', (_$, e, next) => {
    // Only a Stop event lists the jobs, and an interrupted turn has none. The log then has to do.
    if (e.agentId === undefined) Object.assign(heard, { isMidTurn: true, jobs: undefined })
    return next(e)
  })
  on('classic.Stop', (_$, e, next) => {
    heard.jobs = jobsAt(e)
    return next(e)
  })
  on('turn.complete', ($, e, next) => {
    if (e.agentId === undefined) onTurnEnd($, e.answer)
    return next(e)
  })
  on('session.end', (_$, e, next) => {
    heard.jobs = undefined
    return next(e)
  })

  // The terminal would show these pages as something that the user typed.
  on(
    'ui.render',
    { component: 'UserMessage', props: { text: /^(?:# Threadkeep briefing of|<host-note [^>]*>\nThreadkeep)/ } },
    (_$, e, next) =>
      next(e.props.isExpanded ? e : { ...e, props: { ...e.props, text: 'Threadkeep briefing (ctrl+o to read it)' } }),
  )

  on('tool.call', { tool: /^mcp__threadkeep__/ }, onToolCall)
  on('tool.offer', { tool: /^mcp__threadkeep__/ }, (_$, e, next) =>
    e.agentId === undefined ? next(e) : { isOffered: false },
  )
  // The MCP server is for sessions in which this module does not load.
  on('tool.offer', { tool: /^mcp__plugin_threadkeep_threadkeep__/ }, () => ({ isOffered: false }))
}
