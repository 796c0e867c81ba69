// Searches for an endpoint and calls it with the TypeScript SDK's client.
// usage: client.cjs stdio COMMAND ARGS... | streamable-http URL | sse URL | oauth URL ISSUER
const assert = require('node:assert/strict');
const { Client } = require('@modelcontextprotocol/sdk/client/index.js');
const { ClientCredentialsProvider } = require('@modelcontextprotocol/sdk/client/auth-extensions.js');
const { SSEClientTransport } = require('@modelcontextprotocol/sdk/client/sse.js');
const { StdioClientTransport } = require('@modelcontextprotocol/sdk/client/stdio.js');
const { StreamableHTTPClientTransport } = require('@modelcontextprotocol/sdk/client/streamableHttp.js');

const [kind, target, ...args] = process.argv.slice(2);
const transports = {
  stdio: () => new StdioClientTransport({ command: target, args }),
  sse: () => new SSEClientTransport(new URL(target)),
  'streamable-http': () => new StreamableHTTPClientTransport(new URL(target)),
  oauth: () => new StreamableHTTPClientTransport(new URL(target), {
    authProvider: new ClientCredentialsProvider({ clientId: 'agent', clientSecret: 'agent-secret', scope: 'use', expectedIssuer: args[0] }),
  }),
};

async function main() {
  const client = new Client({ name: 'e2e', version: '1' });
  await client.connect(transports[kind]());
  const call = async (name, input) => {
    const result = await client.callTool({ name, arguments: input });
    assert.ok(!result.isError, result.content[0].text);
    return JSON.parse(result.content[0].text);
  };

  const { tools } = await client.listTools();
  assert.ok(tools.some(tool => tool.name === 'search_spec'));
  assert.ok(tools.every(tool => tool.title));
  const { endpoints: [hit] } = await call('search_spec', { query: 'get a pet', format: 'json' });
  assert.equal(`${hit.method} ${hit.path}`, 'GET /pets/{petId}');
  const { status, body } = await call('read_endpoint', { endpoint: `${hit.method} ${hit.path}`, path: { petId: 7 } });
  assert.deepEqual([status, body.id], [200, 7]);
  await client.close();
}

main();
