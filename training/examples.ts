import { readdirSync, readFileSync } from 'node:fs'
import type { Label } from '../src/core/speech/model.js'

export interface Example {
  label: Label
  language: string
  text: string
}

export interface LiftExample {
  relation: 'lifted' | 'replaced' | 'stays'
  rule: string
  later: string
}

type Split = 'train' | 'test'
const LIFTS = 'lifts.tsv'

const rowsOf = (split: Split, file: string) =>
  readFileSync(new URL(`${split}/${file}`, import.meta.url), 'utf8')
    .split(/\r?\n/)
    .filter(Boolean)
    .map((line) => line.split('\t'))

export const readExamples = (split: Split): Example[] =>
  readdirSync(new URL(split, import.meta.url))
    .filter((file) => file.endsWith('.tsv') && file !== LIFTS)
    .sort()
    .flatMap((file) => rowsOf(split, file))
    .map(([label, language, text]) => ({ label, language, text }) as Example)

export const readLiftExamples = (split: Split): LiftExample[] =>
  rowsOf(split, LIFTS).map(([relation, rule, later]) => ({ relation, rule, later }) as LiftExample)

/** Numbers from 0 up to 1, the same for the same seed. */
export function seededRandom(seed: number): () => number {
  let state = seed
  return () => {
    state = (Math.imul(state, 1664525) + 1013904223) >>> 0
    return state / 2 ** 32
  }
}
