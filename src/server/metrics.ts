import { Counter, Gauge, Histogram, Registry } from 'prom-client'

export type Metrics = ReturnType<typeof createMetrics>

/** No label holds a tenant or a channel, so the number of series is bounded. */
export function createMetrics() {
  const registry = new Registry()
  const named = (name: string, help: string) => ({ name: `threadkeep_${name}`, help, registers: [registry] })
  const buckets = [0.001, 0.005, 0.025, 0.1, 0.5, 2.5, 10, 60]
  return {
    registry,
    requests: new Histogram({
      ...named('http_request_seconds', 'Time to answer a request.'),
      labelNames: ['method', 'route', 'status'],
      buckets,
    }),
    messages: new Counter(named('messages_total', 'Messages appended to channels.')),
    compactions: new Histogram({
      ...named('compaction_seconds', 'Time of an attempt to compact.'),
      labelNames: ['trigger', 'status'],
      buckets,
    }),
    tokensSaved: new Counter(named('tokens_removed_total', 'Tokens by which compactions shrank contexts.')),
    ticks: new Histogram({ ...named('scan_seconds', 'Time for a tick to find the due channels.'), buckets }),
    due: new Gauge(named('due_channels', 'Channels that were due at the last tick.')),
    enabled: new Gauge(named('auto_compaction_enabled', 'The switch, as of the last tick.')),
    streams: new Gauge(named('event_streams', 'Open event streams.')),
  }
}
