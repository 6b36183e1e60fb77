// Trains the model that tells rules from talk, writes its weights, and scores it on the test split.
import { writeFileSync } from 'node:fs'
import { BUCKETS, type Features, featuresOf, KNOWN_WORD_BITS } from '../src/core/speech/features.js'
import { featureStrength, knownWordBit, LABELS, type Model, predict } from '../src/core/speech/model.js'
import { type Example, readExamples, seededRandom } from '../training/examples.js'

const EPOCHS = 20
const LEARNING_RATE = 0.35
const DECAY = 0.004
/** Hiding features at random keeps the model from leaning on one topic word. */
const DROPOUT = 0.3
const OPENERS = ['Also, ', 'ok so ', 'By the way, ', 'oh and ', 'Right, ', 'And ', 'Actually, ', 'btw ', 'Well, ']

const random = seededRandom(2027)
const pick = <T>(list: readonly T[]): T => list[Math.floor(random() * list.length)] as T

/** The same sentence as someone else might type it, so that case, stops and openers decide nothing. */
function retyped({ text, language, label }: Example): string {
  if (label === 'pasted') return text
  let result = language === 'en' && random() < 0.12 ? pick(OPENERS) + text.replace(/^./, (c) => c.toLowerCase()) : text
  const roll = random()
  if (roll < 0.2) result = result.toLowerCase().replace(/[.。]$/, '')
  else if (roll < 0.4) result = result.replace(/^./, (c) => c.toUpperCase()).replace(/(?<=[a-z])$/, '.')
  if (random() < 0.1) {
    const at = Math.floor(random() * result.length)
    result = result.slice(0, at) + result.slice(at + 1)
  }
  return result
}

function withDropout(features: Features): Features {
  const buckets = features.buckets.slice(0, features.count).filter(() => random() >= DROPOUT)
  return buckets.length > 0 ? { ...features, buckets, count: buckets.length } : features
}

/** Softmax regression by AdaGrad. */
function train(examples: Example[]): Model {
  const weights = new Float32Array(BUCKETS * LABELS.length)
  const squares = new Float32Array(weights.length).fill(0.01)
  const model = { weights, scale: 1, bias: LABELS.map(() => 0), knownWords: new Uint8Array(KNOWN_WORD_BITS / 8) }
  for (let step = 0; step < EPOCHS * examples.length; step++) {
    const example = pick(examples)
    const features = withDropout(featuresOf(retyped(example)))
    const strength = featureStrength(features)
    for (const [label, probability] of predict(model, features).entries()) {
      const error = probability - Number(LABELS[label] === example.label)
      model.bias[label] = (model.bias[label] as number) - 0.002 * error
      for (const bucket of features.buckets.subarray(0, features.count)) {
        const at = bucket * LABELS.length + label
        const gradient = (error + DECAY * (weights[at] as number)) * strength
        squares[at] = (squares[at] as number) + gradient ** 2
        weights[at] = (weights[at] as number) - (LEARNING_RATE * gradient) / Math.sqrt(squares[at] as number)
      }
    }
  }
  for (const { text } of examples) {
    const { words, wordCount } = featuresOf(text)
    for (const bit of words.slice(0, wordCount).map(knownWordBit)) {
      model.knownWords[bit >> 3] = (model.knownWords[bit >> 3] as number) | (1 << (bit & 7))
    }
  }
  // With every feature present a sum is larger, by this much, than it was under dropout.
  return { ...model, scale: Math.sqrt(1 - DROPOUT) }
}

function serialise({ weights, scale, bias, knownWords }: Model): string {
  const step = Float32Array.from(weights).reduce((most, weight) => Math.max(most, Math.abs(weight)), 0) / 127
  const bytes = Int8Array.from(weights, (weight) => Math.round(weight / step))
  const stored = {
    scale: Number((scale * step).toPrecision(6)),
    bias: bias.map((each) => Number(each.toFixed(4))),
    weights: Buffer.from(bytes.buffer).toString('base64'),
    knownWords: Buffer.from(knownWords).toString('base64'),
  }
  return `${JSON.stringify(stored)}\n`
}

// Short sentences such as "thanks" get written twice.
const heldOut = new Set(readExamples('test').map(({ text }) => text))
const examples = readExamples('train').filter(({ text }) => !heldOut.has(text))
writeFileSync(new URL('../src/core/speech/weights.json', import.meta.url), serialise(train(examples)))
console.log(`Trained on ${examples.length} sentences.`)

// Imported only now, so that it loads the new weights.
const { scoreLifts, scoreTestSplit } = await import('../training/score.js')
console.table(scoreTestSplit())
console.table(scoreLifts('test'))
