// Drawing the state. Everything from the server goes in as text, never as markup.

const $ = id => document.getElementById(id);

function element(tag, properties, ...children) {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children);
  return made;
}

// say leaves a text that is the same alone, which keeps the user's selection and place in it.
function say(node, text, mood = '') {
  node.className = mood;
  if (node.textContent === text) return;
  node.textContent = text;
  node.scrollTop = 0;
}

function draw() {
  say($('status'), state.connection.text, state.connection.mood);
  drawMatches();
  drawChoice();
  drawCalls();
  drawOutcome();
}

let drawnGroups;

function drawMatches() {
  const groups = JSON.stringify([state.groups, state.connection.mood]);
  if (groups !== drawnGroups) {
    drawnGroups = groups;
    const focused = document.activeElement.closest('#matches button')?.value;
    const nothing = element('p', {}, state.connection.mood === 'good' && $('search').value.trim() ? 'Nothing matches.' : '');
    $('matches').replaceChildren(...(state.groups.length ? state.groups.flatMap(groupNodes) : [nothing]));
    if (focused) (matchButtons().find(button => button.value === focused) ?? $('search')).focus();
  }
  for (const button of matchButtons()) button.ariaCurrent = button.value === state.choice?.key;
}

const matchButtons = () => [...$('matches').querySelectorAll('button')];

function groupNodes({ title, matches, note }) {
  const buttons = matches.map(match =>
    element('button', { value: match.key, onclick: () => open(match) }, element('b', {}, match.title), element('small', {}, match.summary ?? '')));
  return [element('h3', {}, title), ...buttons, element('p', {}, note || '')];
}

function drawChoice() {
  const { choice } = state;
  const tool = choice?.tool;
  say($('title'), choice?.title ?? 'Nothing chosen');
  say($('about'), choice?.about ?? 'Pick a tool, or search in plain words.');
  $('call').hidden = !choice || choice.kind === 'section'; // A section is only for reading.
  $('script-field').hidden = !isScript(tool);
  $('arguments-field').hidden = isScript(tool) && Object.keys(tool.inputSchema.properties).length === 1;
  say($('target'), tool ? `of ${tool.name}` : '');

  const draft = currentDraft();
  for (const [field, text] of [[$('script'), draft.script], [$('arguments'), draft.args]]) {
    field.readOnly = !choice?.start;
    if (field.value !== text) field.value = text;
  }

  const reason = obstacle();
  say($('send'), `Call ${choice?.title ?? ''}`, tool && isWrite(tool) ? 'write' : '');
  // Unlike disabled, this lets the button keep the focus.
  $('send').ariaDisabled = reason !== null;
  say($('obstacle'), reason ?? '');
  $('reopen').hidden = !hasChanged();
  $('reset').hidden = !state.drafts.has(choice?.key);
}

// drawCalls keeps the rows that it has made, so that an answer cannot pull one from under a click.
function drawCalls() {
  state.calls.forEach(({ title, outcome }, at) => {
    if (!$(`call-${at}`)) {
      const onclick = () => update({ shownCall: at });
      $('calls').prepend(element('button', { id: `call-${at}`, title, onclick }, element('b', {}, title), element('span', {})));
    }
    const row = $(`call-${at}`);
    row.ariaCurrent = at === state.shownCall;
    say(row.lastChild, outcome?.summary ?? 'Calling…', outcome?.mood);
  });
}

let drawnCall;

function drawOutcome() {
  const call = state.calls[state.shownCall];
  const { text = '', media = [], stored } = call?.outcome ?? {};
  $('query').hidden = !ownTool('query_result');
  if (call === drawnCall) return;
  drawnCall = call;
  $('cancel').hidden = Boolean(call.outcome);
  $('sent').hidden = !call.args;
  say($('sent-arguments'), indent(call.args));
  $('stored').hidden = !stored;
  say($('stored-note'), stored?.isPreview ? 'This is only a preview.' : 'The server has kept the whole response.');
  say($('handle'), stored?.handle ?? '');
  $('media').replaceChildren(...media.map(mediaNode));
  say($('result'), text);
}

// Only what the server has found to be a plain picture is shown. The rest, such as SVG, is never opened here.
function mediaNode({ type, mimeType, data, resource }) {
  if (type === 'image') return element('img', { src: `data:${mimeType};base64,${data}`, alt: 'The image in the response' });
  return element('a', { href: `data:application/octet-stream;base64,${resource.blob}`, download: 'response' }, `Save the ${resource.mimeType}`);
}

function focusForm() {
  $('detail').scrollIntoView({ block: 'nearest' });
  $($('script-field').hidden ? 'arguments' : 'script').focus();
}

// revealCall scrolls to a call's row, and to its result unless the user has gone on to something else.
function revealCall(at) {
  $(`call-${at}`).scrollIntoView({ block: 'nearest' });
  if (at === state.shownCall && state.calls[at].key === state.choice.key) $('outcome').scrollIntoView({ block: 'nearest' });
}

// askForToken takes the focus only if the user is not typing.
function askForToken() {
  if (!document.activeElement.value) $('token').focus();
}
