// All that the page knows. The screen is drawn from it, and Call sends what it holds, so the two cannot differ.

const state = {
  // The mood is 'good' while the server answers.
  connection: { mood: '', text: 'Connecting…' },
  tools: [],
  // The groups of matches at the left, each {title, matches, note}. search.js says what a match is.
  groups: [],
  // The match that is open. choice.js says what opening adds to it.
  choice: null,
  // What the user has typed, as {args, script}, by the key of its match.
  drafts: new Map(),
  // True for a moment after opening or sending, so that a press too many sends no write.
  isSettling: false,
  // Every call that the user has made, oldest first. calls.js says what a call is.
  calls: [],
  shownCall: -1,
};

// update is the only way to change the state. It takes new values, and no old one is ever edited.
function update(changes) {
  Object.assign(state, changes);
  draw();
}

const toolNamed = name => state.tools.find(tool => tool.name === name);
const isWrite = tool => !tool.annotations?.readOnlyHint;
const isScript = tool => tool?.inputSchema.required?.includes('code') ?? false;

// ownTool returns one of apishelf's tools that reach no API. An API's operation may have the same name.
function ownTool(name) {
  const tool = toolNamed(name);
  return tool?.annotations?.openWorldHint === false && !isWrite(tool) ? tool : undefined;
}

function currentDraft() {
  const { choice, drafts } = state;
  return choice?.start ? drafts.get(choice.key) ?? choice.start : { args: '', script: '' };
}

// hasChanged reports whether the server now means something else by the open tool's name.
function hasChanged() {
  const tool = toolNamed(state.choice?.tool?.name);
  return tool !== undefined && JSON.stringify(tool) !== JSON.stringify(state.choice.tool);
}

// obstacle returns why Call does nothing now, in words for the user if any are needed. If Call works, it returns null.
function obstacle() {
  const { choice } = state;
  if (!choice) return '';
  if (state.connection.mood !== 'good') return 'Not connected.';
  if (!choice.start) return 'Loading…';
  if (!choice.tool) return 'No tool of this server can call it.';
  if (!toolNamed(choice.tool.name)) return 'The server no longer has this tool.';
  if (hasChanged()) return 'This tool has changed.';
  if (state.calls.some(call => call.key === choice.key && !call.outcome)) return 'Calling…';
  return state.isSettling && isWrite(choice.tool) ? '' : null;
}
