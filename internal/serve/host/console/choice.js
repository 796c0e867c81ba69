// Opening a match, and editing its arguments.
//
// A choice is a match with:
//   tool   its tool, as it was when the user opened it
//   about  its description
//   start  its starting draft, which is missing until it has loaded

const settleMs = 500;
const startingScript = '// The body of an async function, such as:\n// const {body} = await api.call("GET /pets");\n// return body.length;\n';

let settling;

function startSettling() {
  clearTimeout(settling);
  settling = setTimeout(() => update({ isSettling: false }), settleMs);
  update({ isSettling: true });
}

// open takes the old choice off the screen at once, so that it cannot be called while the new one loads.
function open(match) {
  const choice = { ...match, tool: toolNamed(match.toolName), about: '', start: undefined };
  update({ choice });
  focusForm();
  return describe(choice);
}

async function describe(choice) {
  const { about, args } = await describers[choice.kind](choice).catch(error => ({ about: error.message, args: {} }));
  if (state.choice !== choice) return;
  if (!choice.start) startSettling();
  const start = choice.start ?? { args: JSON.stringify(args, null, 2), script: startingScript };
  update({ choice: { ...choice, about, start } });
}

// Each of these returns the description and the starting arguments of one kind of match.
const describers = {
  async tool({ tool, args }) {
    const about = [tool.description, '', ...outline(tool.inputSchema)].join('\n');
    return { about, args: args ?? (isScript(tool) ? {} : sample(tool.inputSchema)) };
  },

  async endpoint({ fixed }) {
    const where = { api: fixed.api, path: fixed.endpoint };
    const [about, json] = await Promise.all([ask('get_endpoint', { ...where, format: 'toon' }), ask('get_endpoint', { ...where, format: 'json' })]);
    return { about, args: sampleCall(parse(json)) };
  },

  async section({ toolName, fixed }) {
    return { about: await ask(toolName, fixed), args: {} };
  },
};

// edit ends the settling, since whoever types has seen the form.
function edit(changes) {
  const drafts = new Map(state.drafts).set(state.choice.key, { ...currentDraft(), ...changes });
  update({ drafts, isSettling: false });
}

function resetDraft() {
  const drafts = new Map(state.drafts);
  drafts.delete(state.choice.key);
  update({ drafts });
}

// argumentsOf returns the JSON text to send: the fixed arguments and the script, followed by the text as it was typed.
function argumentsOf(choice, draft) {
  const text = draft.args.trim() || '{}';
  let typed;
  try {
    typed = JSON.parse(text);
  } catch (error) {
    throw new NotSent(`The arguments are not JSON. ${error.message}`);
  }
  if (!text.startsWith('{')) throw new NotSent('The arguments must be a JSON object, in { and }.');
  const given = isScript(choice.tool) ? { code: draft.script } : choice.fixed ?? {};
  const repeated = Object.keys(given).find(name => Object.hasOwn(typed, name));
  if (repeated) throw new NotSent(`Take "${repeated}" out of the arguments: Call always means what is open, ${choice.title}.`);
  const members = [JSON.stringify(given), text].map(object => object.slice(1, -1).trim());
  return `{${members.filter(Boolean).join(',')}}`;
}
