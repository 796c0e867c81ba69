// One MCP session, on Streamable HTTP or on the legacy SSE transport.

// A NotSent is the failure of a request that certainly did not run. status is that of HTTP, if there was one.
class NotSent extends Error {
  constructor(message, status) {
    super(message);
    this.status = status;
  }
}

const clientInfo = { name: 'console', version: '1' };
const invalidParams = -32602; // JSON-RPC's code, given for an unknown tool

// events yields the data of each server-sent event. EventSource would do, but it cannot send a token.
async function* events(response) {
  const reader = response.body.pipeThrough(new TextDecoderStream()).getReader();
  try {
    let rest = '';
    for (let chunk = await reader.read(); !chunk.done; chunk = await reader.read()) {
      const lines = (rest + chunk.value).split('\n');
      rest = lines.pop();
      yield* lines.filter(line => line.startsWith('data: ')).map(line => line.slice('data: '.length));
    }
  } finally {
    reader.cancel().catch(() => {});
  }
}

// A Session is what the transports share. Each of them adds:
//   exchange(id, message, signal), which sends a request and returns the reply, or nothing if the connection ends first;
//   changes(signal), which yields when it has begun to listen, and again whenever the tools change;
//   close().
class Session {
  endpoint = '../mcp';
  headers = {};
  hasEnded = false;
  #credentials;
  #lastId = 0;

  // credentials returns the user's headers. It is asked for every request, so an edit counts at once.
  constructor(credentials) {
    this.#credentials = credentials;
  }

  async open() {
    const hello = { protocolVersion: '2025-11-25', capabilities: {}, clientInfo };
    const { serverInfo, protocolVersion } = await this.request('initialize', JSON.stringify(hello));
    this.server = serverInfo;
    this.headers['Mcp-Protocol-Version'] = protocolVersion;
    await this.notify('notifications/initialized');
  }

  // params is JSON text, so that large numbers keep every digit.
  async request(method, params, signal) {
    const id = ++this.#lastId;
    const reply = await this.exchange(id, `{"jsonrpc":"2.0","id":${id},"method":"${method}","params":${params}}`, signal);
    if (!reply) throw new Error('The connection ended before the answer came.');
    if (reply.error) throw reply.error.code === invalidParams ? new NotSent(reply.error.message) : new Error(reply.error.message);
    return reply.result;
  }

  notify(method, params) {
    return this.fetch({ body: JSON.stringify({ jsonrpc: '2.0', method, params }) });
  }

  async fetch({ url = this.endpoint, method = 'POST', headers = this.headers, ...options }) {
    const always = { Accept: 'application/json, text/event-stream', 'Content-Type': 'application/json' };
    const response = await fetch(url, { method, headers: { ...always, ...headers, ...this.#credentials() }, ...options }).catch(() => {
      throw new Error('The server does not answer.');
    });
    if (response.ok) return response;
    if (response.status === 404) this.hasEnded = true;
    const message = `${response.status}: ${(await response.text()).trim()}`;
    // A proxy may answer 502 or 504 for a request that it did pass on.
    throw response.status < 500 ? new NotSent(message, response.status) : new Error(message);
  }
}

class StreamableSession extends Session {
  static transport = 'Streamable HTTP';

  // Hanging up cancels the request, also on a server that keeps no sessions.
  async exchange(id, body, signal) {
    const response = await this.fetch({ body, signal });
    const session = response.headers.get('Mcp-Session-Id');
    if (session) this.headers['Mcp-Session-Id'] = session;
    if (response.headers.get('Content-Type').startsWith('application/json')) return parse(await response.text());
    let reply;
    for await (const data of events(response)) {
      const message = parse(data);
      if (message.id === id) reply = message;
    }
    return reply;
  }

  // This listens in the way of the newest revision, since only that works with --stateless too.
  async *changes(signal) {
    const revision = '2026-07-28';
    const method = 'subscriptions/listen';
    const _meta = {
      'io.modelcontextprotocol/protocolVersion': revision,
      'io.modelcontextprotocol/clientInfo': clientInfo,
      'io.modelcontextprotocol/clientCapabilities': {},
    };
    const body = JSON.stringify({ jsonrpc: '2.0', id: 0, method, params: { _meta, notifications: { toolsListChanged: true } } });
    try {
      yield* events(await this.fetch({ body, headers: { 'Mcp-Protocol-Version': revision, 'Mcp-Method': method }, signal }));
    } finally {
      // Without a session, no 404 will tell that another server has taken this one's place.
      if (!this.headers['Mcp-Session-Id']) this.hasEnded = true;
    }
  }

  close() {
    this.hasEnded = true;
    if (this.headers['Mcp-Session-Id']) this.fetch({ method: 'DELETE', keepalive: true }).catch(() => {});
  }
}

class SSESession extends Session {
  static transport = 'SSE';
  #hangUp = new AbortController();
  #waiting = new Map(); // how to settle each request, by id
  #change = Promise.withResolvers();

  async open() {
    const stream = events(await this.fetch({ url: '../sse', method: 'GET', signal: this.#hangUp.signal }));
    this.endpoint = `..${(await stream.next()).value}`;
    this.#dispatch(stream).catch(() => {}).then(() => this.close());
    await super.open();
  }

  async #dispatch(stream) {
    for await (const data of stream) {
      const message = parse(data);
      this.#waiting.get(message.id)?.(message);
      if (message.method === 'notifications/tools/list_changed') this.#change.resolve();
    }
  }

  async exchange(id, body, signal) {
    const reply = Promise.withResolvers();
    this.#waiting.set(id, reply.resolve);
    const cancel = () => {
      reply.reject(signal.reason);
      this.notify('notifications/cancelled', { requestId: id }).catch(() => {});
    };
    try {
      await this.fetch({ body }); // A cancellation must not overtake its request.
      signal?.addEventListener('abort', cancel);
      if (signal?.aborted) cancel();
      return await reply.promise;
    } finally {
      signal?.removeEventListener('abort', cancel);
      this.#waiting.delete(id);
    }
  }

  async *changes(signal) {
    while (!this.hasEnded && !signal.aborted) {
      this.#change = Promise.withResolvers();
      const { promise } = this.#change;
      yield;
      await promise;
    }
  }

  close() {
    this.hasEnded = true;
    this.#hangUp.abort();
    this.#waiting.forEach(settle => settle());
    this.#change.resolve();
  }
}
