import type { FormatName } from '../../src/index.js'
import {
  call,
  listing,
  reasoned,
  render,
  type Script,
  say,
  search,
  shell,
  system,
  user,
} from '../support/histories/index.js'
import { type Act, prompt, reply, WRITERS } from '../support/transcripts.js'

const RULE = 'Never edit vendor/. Fix the importer.'
const OUTPUT = listing(1, 120)

export const SCRIPT: Script = [
  system('You are a careful coding agent.'),
  user(RULE, { image: true }),
  reasoned(call('Read', { file_path: 'src/import.ts' }, OUTPUT)),
  call('Edit', { file_path: 'src/import.ts', old_string: 'a', new_string: 'b' }, 'Done.'),
  call('TodoWrite', { todos: [{ content: 'Add a test', status: 'pending' }] }, 'ok'),
  call('ExitPlanMode', { plan: '# Plan\n1. Index it' }, 'ok'),
  call('shell', { command: ['bash', '-lc', 'git commit -m "Fix it"'] }, '[main 1a2b3c4] Fix it'),
  shell('npm test', 'FAIL import.test.ts\nExit code 1', { failed: true }),
  search('csv quoting', 'Two ways:\n1. Cache it\n2. Index it\n\nWhich one?'),
  user('2'),
  shell('npm run dev &', 'Command running in background with ID: j1'),
  say('It is indexed. Shall I push it?'),
  user('Keep this verbatim: limit = 5'),
  shell('git status', 'On branch main'),
]

const ACTS: Act[] = [
  prompt(RULE),
  { act: 'run', text: OUTPUT },
  { act: 'queue', text: 'Use tabs.' },
  reply('Fixed. Shall I push it?'),
  prompt('Drop it.'),
  { act: 'rewind' },
  { act: 'summary' },
  prompt('yes'),
  { act: 'run', text: OUTPUT },
  reply('Pushed.'),
]

const text = (words: string) => ({ type: 'text', text: words })
const questions = [{ id: 'q', question: 'Which?', header: 'Way', options: [{ label: 'Cache', description: 'Fast' }] }]
const claudeRow = (type: string, block: object, rest?: object) => ({ type, message: { content: [block] }, ...rest })
const codexItem = (payload: object) => ({ type: 'response_item', payload })
const openCode = (id: string, role: string, parts: object[], info?: object) => ({
  info: { id, role, time: { created: 1, completed: 2 }, tokens: { input: 9, cache: { read: 9 } }, ...info },
  parts,
})
const aiSdkCall = { toolCallId: 'c', toolName: 'bash' }

/** A valid conversation in each format. */
export const SAMPLES: Record<FormatName, unknown> = {
  'openai-chat': { model: 'gpt-5', tools: [{ function: { name: 'bash' } }], messages: render(SCRIPT, 'openai-chat') },
  'openai-responses': { instructions: 'Be brief.', input: render(SCRIPT, 'openai-responses') },
  anthropic: { system: [text('Be brief.')], messages: render(SCRIPT, 'anthropic') },
  gemini: { systemInstruction: { parts: [{ text: 'Be brief.' }] }, contents: render(SCRIPT, 'gemini') },
  'ai-sdk': [
    { role: 'user', content: [text(RULE), { type: 'file', data: 'JVBERi0=', mediaType: 'application/pdf' }] },
    {
      role: 'assistant',
      content: [
        { type: 'reasoning', text: 'Test first.', providerOptions: { anthropic: { signature: 'abc' } } },
        { type: 'tool-call', ...aiSdkCall, input: { command: 'npm test' } },
      ],
    },
    { role: 'tool', content: [{ type: 'tool-result', ...aiSdkCall, output: { type: 'text', value: OUTPUT } }] },
    { role: 'assistant', content: 'Fixed.' },
    { role: 'user', content: 'Thanks.' },
  ],
  langchain: [
    { type: 'human', content: [text(RULE), { type: 'image_url', image_url: { url: 'data:image/png;base64,AAAA' } }] },
    { type: 'ai', data: { content: '', tool_calls: [{ id: 'c', name: 'bash', args: { command: 'npm test' } }] } },
    { type: 'tool', content: OUTPUT, tool_call_id: 'c', status: 'error' },
    { lc: 1, type: 'constructor', id: ['langchain_core', 'messages', 'AIMessage'], kwargs: { content: 'Fixed.' } },
    { type: 'human', content: 'Thanks.' },
  ],
  'claude-code': [
    ...WRITERS['claude-code'](ACTS, 'one'),
    claudeRow('assistant', { type: 'tool_use', id: 'q', name: 'AskUserQuestion', input: { questions } }),
    claudeRow(
      'user',
      { type: 'tool_result', tool_use_id: 'q', content: [text('Answered.')] },
      { toolUseResult: { questions, answers: { 'Which?': 'Cache' }, annotations: { 'Which?': { notes: 'For now' } } } },
    ),
    claudeRow('user', text('<command-name>/fix</command-name><command-args>the build</command-args>')),
  ],
  codex: [
    ...WRITERS.codex(ACTS, 'one'),
    codexItem({ type: 'custom_tool_call', call_id: 'p', name: 'apply_patch', input: '*** Add File: a.ts\n+a' }),
    codexItem({ type: 'custom_tool_call_output', call_id: 'p', output: '{"output":"ok","metadata":{"exit_code":0}}' }),
    codexItem({
      type: 'function_call',
      call_id: 'q',
      name: 'request_user_input',
      arguments: JSON.stringify({ questions }),
    }),
    codexItem({ type: 'function_call_output', call_id: 'q', output: '{"answers":{"q":{"answers":["Cache"]}}}' }),
  ],
  pi: WRITERS.pi(ACTS, 'one'),
  'gemini-cli': WRITERS['gemini-cli'](ACTS, 'one'),
  opencode: {
    info: { id: 'one', directory: '/shop', title: 'Importer' },
    messages: [
      openCode('1', 'user', [text(RULE), { type: 'file', mime: 'image/png', url: 'data:image/png;base64,AAAA' }]),
      openCode('2', 'assistant', [
        { type: 'tool', tool: 'bash', callID: 'c', state: { status: 'completed', input: {}, output: OUTPUT } },
        {
          type: 'tool',
          tool: 'question',
          callID: 'q',
          state: { status: 'completed', input: { questions }, metadata: { answers: [['Cache']] } },
        },
        text('Fixed.'),
      ]),
      openCode('3', 'user', [{ type: 'compaction', auto: true }]),
      openCode('4', 'assistant', [text('Work so far.')], { summary: true }),
    ],
  },
}

export const asFile = (value: unknown): string =>
  Array.isArray(value) ? value.map((record) => `${JSON.stringify(record)}\n`).join('') : JSON.stringify(value)
