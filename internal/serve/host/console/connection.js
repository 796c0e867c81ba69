// Staying connected, and keeping the header and the tools true. Nothing here ends a call that is under way.

const Transport = location.pathname.endsWith('/sse') ? SSESession : StreamableSession;
const reconnectMs = 2000;
const pingMs = 60_000;

let session;
let sessionOpened;
let watching = new AbortController();

function credentials() {
  const headers = {};
  const token = $('token').value.replace(/^\s*(authorization:\s*)?bearer\s+/i, '').trim();
  if (token) headers.Authorization = `Bearer ${token}`;
  for (const input of document.querySelectorAll('[data-header]')) {
    if (input.value.trim()) headers[input.dataset.header] = input.value.trim();
  }
  if (/[^ -~]/.test(Object.values(headers).join(''))) throw new NotSent('A credential holds a character that is not ASCII.', 401);
  return headers;
}

// liveSession returns the session, or a new one if that has ended.
function liveSession() {
  if (!session || session.hasEnded) {
    const opening = new Transport(credentials);
    session = opening;
    sessionOpened = opening.open().then(() => opening, error => {
      opening.close();
      throw new NotSent(error.message, error.status);
    });
  }
  return sessionOpened;
}

// request tries once more if the server no longer has the session, in which case nothing ran.
async function request(method, params, signal) {
  const attempt = async () => {
    const live = await liveSession();
    if (signal?.aborted) throw new NotSent('It was cancelled in time.');
    return live.request(method, params, signal);
  };
  return attempt().catch(error => (error.status === 404 ? attempt() : Promise.reject(error)));
}

const callTool = (name, args, signal) => request('tools/call', `{"name":${JSON.stringify(name)},"arguments":${args}}`, signal);

// ask calls a tool for the page's own needs, and returns its text.
async function ask(name, args) {
  if (!ownTool(name)) throw new Error(`This server has no ${name}.`);
  const result = await callTool(name, JSON.stringify(args));
  if (result.isError) throw new Error(textOf(result));
  return textOf(result);
}

async function listTools() {
  const tools = [];
  let cursor;
  do {
    const page = await request('tools/list', JSON.stringify({ cursor }));
    tools.push(...page.tools);
    cursor = page.nextCursor;
  } while (cursor);
  return tools;
}

// connect follows the server's tools, through stops and restarts, until it is called again or the page is hidden.
async function connect() {
  watching.abort();
  watching = new AbortController();
  const { signal } = watching;
  // A browser has about six connections for each server, so a hidden tab must not hold one.
  while (!signal.aborted && !document.hidden) {
    const pause = new Promise(resolve => setTimeout(resolve, reconnectMs));
    try {
      await watch(signal);
    } catch (error) {
      if (signal.aborted) return;
      showDisconnected(error);
      if (error.status === 401 || error.status === 403) return askForToken();
    }
    await pause;
  }
}

async function watch(signal) {
  const live = await liveSession();
  for await (const _ of live.changes(signal)) {
    const tools = await listTools();
    if (signal.aborted) return;
    const { name, version } = (await liveSession()).server;
    update({ tools, connection: { mood: 'good', text: `${name} ${version} · ${Transport.transport} · ${tools.length} tools` } });
    search();
    if (state.choice) describe(state.choice);
  }
}

function showDisconnected(error) {
  update({ connection: { mood: 'bad', text: `Not connected. ${error.message}` } });
}

// ping notices a network that has gone silent. It also keeps the session from expiring.
async function ping() {
  if (state.connection.mood !== 'good') return;
  try {
    await request('ping', '{}', AbortSignal.timeout(pingMs / 2));
  } catch (error) {
    showDisconnected(error);
    connect();
  }
}

// leave ends the session, unless the user may come back to it. An open stream would not survive the wait.
function leave({ persisted }) {
  watching.abort();
  if (!persisted || Transport === SSESession) session?.close();
}
