/** `compute`, run once for each object, and again when its `version` changes. */
export function remembered<Key extends object, Value>(
  compute: (key: Key) => Value,
  version: (key: Key) => unknown = () => 0,
): (key: Key) => Value {
  const known = new WeakMap<Key, { version: unknown; value: Value }>()
  return (key) => {
    let entry = known.get(key)
    if (!entry || entry.version !== version(key)) {
      entry = { version: version(key), value: compute(key) }
      known.set(key, entry)
    }
    return entry.value
  }
}
