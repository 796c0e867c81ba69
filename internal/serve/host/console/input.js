// What the keys, the clicks and the browser's own events do.

const typingMs = 150;

let typing;

// withFirstMatch searches at once. It then acts on the first match, unless the user has typed on or moved away.
async function withFirstMatch(act) {
  clearTimeout(typing);
  const query = $('search').value;
  await search();
  const [first] = matchButtons();
  if (first && document.activeElement === $('search') && $('search').value === query) act(first);
}

$('search').oninput = () => {
  clearTimeout(typing);
  typing = setTimeout(search, typingMs);
};

$('search').onkeydown = event => {
  if (event.isComposing || event.repeat) return;
  if (event.key === 'Enter') withFirstMatch(button => button.click());
  if (event.key === 'ArrowDown') withFirstMatch(button => button.focus());
  if (event.key === 'Enter' || event.key === 'ArrowDown') event.preventDefault();
};

$('matches').onkeydown = event => {
  const stops = [$('search'), ...matchButtons()];
  const step = { ArrowDown: 1, ArrowUp: -1 }[event.key];
  if (step) stops[stops.indexOf(event.target) + step]?.focus();
  if (event.key === 'Enter' && !event.repeat) event.target.click();
  if (step || event.key === 'Enter') event.preventDefault();
};

// Ctrl+Enter calls only from within the form, so the user is looking at what it sends.
$('call').onkeydown = event => {
  if (event.key !== 'Enter' || !(event.ctrlKey || event.metaKey)) return;
  event.preventDefault();
  if (!event.repeat && !event.isComposing) send();
};

// detail counts the clicks of a double click.
$('send').onclick = event => event.detail <= 1 && send();
$('arguments').oninput = event => edit({ args: event.target.value });
$('script').oninput = event => edit({ script: event.target.value });
$('reset').onclick = () => {
  resetDraft();
  focusForm();
};
$('reopen').onclick = () => open(state.choice);
$('cancel').onclick = event => event.detail <= 1 && state.calls[state.shownCall].cancel();
$('query').onclick = () => queryStored(state.calls[state.shownCall].outcome.stored);

$('connect').onsubmit = event => {
  event.preventDefault();
  if (!state.choice) $('search').focus();
  connect();
};

document.onkeydown = event => {
  const isTyping = event.target.matches('input, textarea');
  // A held Enter would press a button again and again.
  if (event.key === 'Enter' && event.repeat && !isTyping) event.preventDefault();
  if ((event.key === 'Escape' && !event.isComposing) || (event.key === '/' && !isTyping)) {
    event.preventDefault();
    $('search').focus();
    $('search').select();
  }
};

// Leaving would cut a write off, so the browser asks first.
addEventListener('beforeunload', event => {
  if (state.calls.some(call => call.isWrite && !call.outcome)) event.preventDefault();
});
addEventListener('pagehide', leave);
// The page also becomes visible when Back brings it out of the browser's cache.
document.onvisibilitychange = connect;
setInterval(ping, pingMs);

draw();
$('search').focus();
connect();
