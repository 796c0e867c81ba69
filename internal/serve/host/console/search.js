// Finding endpoints, sections of documentation and tools. The server does all the ranking.
//
// A match is what can be opened:
//   kind            'tool', 'endpoint' or 'section'
//   key             tells it from every other match
//   title, summary  its two lines in the list
//   toolName        the tool that Call uses
//   fixed           the arguments that make it this match and no other, which the user cannot edit
//   args            starting arguments, if the tool's schema is not to give them

const mostToolsShown = 200;
const safeMethods = ['GET', 'HEAD', 'OPTIONS', 'QUERY'];
// The searches whose hits the list does not show, each with the argument that takes the words.
const otherSearches = { search_api: 'query', search_all_schemas: 'keyword' };

let lastSearch;

function newMatch(fields) {
  return { key: JSON.stringify([fields.toolName, fields.fixed, fields.args]), ...fields };
}

function toolMatch(tool, fields) {
  return newMatch({ kind: 'tool', title: tool.name, summary: tool.description?.split('\n')[0], toolName: tool.name, ...fields });
}

// search lists the matches of what the search box holds. When it returns, those of the latest search are listed.
async function search() {
  const query = $('search').value.trim();
  const mine = groupsFor(query).then(groups => {
    if (mine === lastSearch) update({ groups: groups.filter(group => group.matches.length || group.note) });
  });
  lastSearch = mine;
  let awaited;
  while (awaited !== lastSearch) {
    awaited = lastSearch;
    await awaited;
  }
}

async function groupsFor(query) {
  if (!query) return [allTools()];
  const group = (title, find) => find(query).then(matches => ({ title, matches }), error => ({ title, matches: [], note: error.message }));
  const [endpoints, sections, tools] = await Promise.all([
    group('Endpoints', findEndpoints),
    group('Documentation', findSections),
    group('Tools', findTools),
  ]);
  const others = { title: 'Search with', matches: findOtherSearches(query) };
  // Enter opens the first match. On a small spec the tools are the endpoints.
  const best = toolNamed(tools.matches[0]?.toolName);
  const toolsLead = best?.name === query || (best?.annotations?.openWorldHint && !endpoints.matches.length);
  return toolsLead ? [tools, endpoints, sections, others] : [endpoints, sections, others, tools];
}

function allTools() {
  const hidden = state.tools.length - mostToolsShown;
  const matches = state.tools.slice(0, mostToolsShown).map(tool => toolMatch(tool));
  return { title: 'Tools', matches, note: hidden > 0 && `${hidden} more; search to see them.` };
}

async function findTools(query) {
  const { tools } = await request('tools/list', JSON.stringify({ _meta: { 'apishelf/query': query } }));
  return tools.map(tool => toolMatch(tool));
}

async function findEndpoints(query) {
  if (!ownTool('search_spec')) return [];
  const { endpoints } = parse(await ask('search_spec', { query, format: 'json' }));
  return endpoints.map(({ api, method, path, summary }) => {
    const endpoint = `${method} ${path}`;
    const toolName = safeMethods.includes(method) && toolNamed('read_endpoint') ? 'read_endpoint' : 'call_endpoint';
    return newMatch({ kind: 'endpoint', title: api ? `${api}: ${endpoint}` : endpoint, summary, toolName, fixed: { api, endpoint } });
  });
}

// search_docs starts each hit with a line such as "[library] guide/setup.md:12 Setup > Linux", and indents the rest.
async function findSections(query) {
  if (!ownTool('search_docs')) return [];
  const hasLibraries = 'library' in ownTool('search_docs').inputSchema.properties;
  const hits = (await ask('search_docs', { query })).matchAll(/^(?!\s)(.+?):\d+ (.+)$/gm);
  const matches = [...hits].map(([, place, heading]) => {
    const [, library, file_path = place] = (hasLibraries && place.match(/^\[(.+?)\] (.+)/)) || [];
    const title = heading === '(top)' ? file_path : heading;
    return newMatch({ kind: 'section', title, summary: place, toolName: 'get_chapters', fixed: { library, file_path, headings: [heading] } });
  });
  // A long section may have several hits.
  return matches.filter((match, at) => matches.findIndex(other => other.key === match.key) === at);
}

function findOtherSearches(query) {
  return Object.entries(otherSearches)
    .filter(([name]) => ownTool(name))
    .map(([name, argument]) => toolMatch(ownTool(name), { args: { [argument]: query } }));
}
