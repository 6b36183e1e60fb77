const BODY = '{"messages": [{"role": "user", "content": "Always answer in French."}]}'

/** For PowerShell on Windows, and a POSIX shell elsewhere. */
function firstMessage(): string[] {
  const url = new URL('api/v1/channels/hello/messages', location.href)
  return navigator.userAgent.includes('Windows')
    ? [
        '$key = threadkeep keys create demo',
        `Invoke-RestMethod -Method Post ${url} \``,
        '  -Headers @{ Authorization = "Bearer $key" } -ContentType application/json `',
        `  -Body '${BODY}'`,
      ]
    : [
        'KEY=$(threadkeep keys create demo)',
        `curl '${url}' \\`,
        `  -H "Authorization: Bearer $KEY" -H 'Content-Type: application/json' \\`,
        `  -d '${BODY}'`,
      ]
}

export function Welcome() {
  return (
    <div class="page slim">
      <section class="card welcome">
        <h1>No conversations yet</h1>
        <p>Start one in any of these ways. It shows here the moment that it arrives.</p>
        <div class="ways">
          <section>
            <h2>From a chat product</h2>
            <p>
              Post messages to a channel, and read back its context. <a href="openapi.json">The OpenAPI document</a> has
              every route.
            </p>
            <pre>{firstMessage().join('\n')}</pre>
          </section>
          <section>
            <h2>From a coding agent</h2>
            <p>Add the plugin to Claude Code, Codex, OpenCode or pi.</p>
            <pre>threadkeep install</pre>
          </section>
          <section>
            <h2>From any OpenAI or Anthropic client</h2>
            <p>Run the proxy, and give the client the base URL that it prints.</p>
            <pre>threadkeep serve --upstream https://api.anthropic.com</pre>
          </section>
        </div>
      </section>
    </div>
  )
}
