// The API behind the console's tests: its spec, and a server that records what reaches it.
const { once } = require('node:events');
const http = require('node:http');

const markup = `<img src=x onerror="document.title='ran'">`;
const onePixel = Buffer.from('iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAYAAAAfFcSJAAAADUlEQVR42mNkYPhfDwAChwGA60e6kgAAAABJRU5ErkJggg==', 'base64');
const drawing = `<svg xmlns="http://www.w3.org/2000/svg" onload="document.title='ran'"/>`;
const catalogue = Array.from({ length: 4000 }, (_, id) => ({ id, title: `Book ${id}`, blurb: 'A long story. '.repeat(7) }));

const operation = (operationId, summary, more) => ({ operationId, summary, responses: { 200: { description: 'Done.' } }, ...more });
const id = [{ name: 'id', in: 'path', required: true, schema: { type: 'integer' } }];

// specOf returns the spec. With enough fillers, apishelf serves it in search mode.
function specOf(fillers = 0) {
  const book = { type: 'object', required: ['title', 'genre'], properties: { title: { type: 'string' }, genre: { type: 'string', enum: ['fiction', 'poetry'] } } };
  const edition = { name: 'edition', in: 'query', required: true, schema: { type: 'integer', default: JSON.rawJSON('9007199254740993') } };
  const paths = {
    '/books/{id}': { parameters: id, get: operation('getBook', 'Get a book'), delete: operation('deleteBook', 'Remove a book') },
    '/books': {
      post: operation('createBook', 'Add a book', { requestBody: { required: true, content: { 'application/json': { schema: book } } } }),
      get: operation('listBooks', 'List books'),
    },
    '/cover': { get: operation('getCover', 'Fetch the cover') },
    '/logo': { get: operation('getLogo', 'Fetch the logo') },
    '/leaflet': { get: operation('getLeaflet', 'Fetch the leaflet') },
    '/notices': { get: operation('readNotices', `Read the notices ${markup}`) },
    '/errata': { get: operation('readErrata', 'Read the errata', { parameters: [edition] }) },
    '/reindex': { post: operation('search_spec', 'Rebuild the index') },
  };
  for (let n = 0; n < fillers; n++) paths[`/depot${n}/crates`] = { get: operation(`crates${n}`, `Count the crates of depot ${n}`) };
  return { openapi: '3.0.3', info: { title: 'Library', version: '1' }, paths };
}

function answerTo({ method, url }) {
  if (method !== 'GET') return ['application/json', '{"done":true}'];
  if (url === '/books') return ['application/json', JSON.stringify(catalogue)];
  if (url === '/cover') return ['image/png', onePixel];
  if (url === '/logo') return ['image/svg+xml', drawing];
  if (url === '/leaflet') return ['application/pdf', Buffer.from([0x25, 0, 0xff])];
  if (url === '/notices') return ['text/html', markup];
  return ['application/json', `{"id":${url.match(/\d+/)}}`];
}

// startAPI returns the server. It answers at once, except between hold and release.
async function startAPI(t) {
  let gate = Promise.withResolvers();
  gate.resolve();
  const api = {
    requests: [],
    hangUps: 0,
    writes: () => api.requests.filter(request => request.method !== 'GET').map(request => `${request.method} ${request.url}`),
    hold: () => (gate = Promise.withResolvers()),
    release: () => gate.resolve(),
  };
  const server = http.createServer(async (request, response) => {
    api.requests.push(request);
    response.on('close', () => response.writableEnded || api.hangUps++);
    await gate.promise;
    const [type, body] = answerTo(request);
    response.writeHead(200, { 'Content-Type': type }).end(body);
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  t.after(() => server.close().closeAllConnections());
  api.url = `http://127.0.0.1:${server.address().port}`;
  return api;
}

module.exports = { markup, specOf, startAPI };
