// The floor for the command: the least that any program must do with a transcript.
import { readFileSync } from 'node:fs'

for (const line of readFileSync(process.argv[2], 'utf8').split('\n')) if (line) JSON.parse(line)
