// Making calls. Each stays in the list with its outcome, whatever the user does next.
//
// A call is:
//   key, title  those of its match
//   isWrite     whether it may change data
//   args        the JSON text that was sent
//   cancel      stops waiting for it, and tells the server to stop
//   outcome     missing while it runs; then {mood, summary, text, media, stored}

async function send() {
  if (obstacle() !== null) return;
  const { key, title, tool } = state.choice;
  const at = state.calls.length;
  const cancellation = new AbortController();
  const call = { key, title, isWrite: isWrite(tool), args: '', cancel: () => cancellation.abort() };
  const started = performance.now();
  let outcome;
  try {
    call.args = argumentsOf(state.choice, currentDraft());
    record(at, call);
    startSettling();
    revealCall(at);
    const result = await callTool(tool.name, call.args, cancellation.signal);
    outcome = outcomeOfResult(result, call.args, performance.now() - started);
  } catch (error) {
    outcome = outcomeOfFailure(error, call, cancellation.signal.aborted);
    if (call.args && !cancellation.signal.aborted) connect(); // The header must say if the server has gone.
  }
  record(at, { ...call, outcome });
  revealCall(at);
}

// record shows a call that is new. One that ends later does not take the place of a newer one.
function record(at, call) {
  const shownCall = at === state.calls.length ? at : state.shownCall;
  update({ calls: state.calls.toSpliced(at, 1, call), shownCall });
}

function outcomeOfResult(result, args, milliseconds) {
  const text = textOf(result);
  return {
    mood: result.isError ? 'bad' : 'good',
    summary: `${result.isError ? 'Error' : 'OK'} · ${Math.round(milliseconds)} ms · ${sizeOf(text)}`,
    text: indent(text),
    media: result.content.filter(block => block.type !== 'text'),
    stored: storedIn(text, args),
  };
}

// outcomeOfFailure says that a write did not happen only where that is certain.
function outcomeOfFailure(error, call, isCancelled) {
  if (error instanceof NotSent) return { mood: 'bad', summary: 'Not sent', text: error.message };
  const cause = isCancelled ? 'You cancelled the call.' : error.message;
  if (!call.isWrite) return { mood: 'bad', summary: isCancelled ? 'Cancelled' : 'No answer', text: cause };
  return {
    mood: 'bad',
    summary: isCancelled ? 'Cancelled, outcome unknown' : 'Outcome unknown',
    text: `${cause}\nThe write may have taken effect. Check before you send it again.`,
  };
}

// storedIn returns how to query the whole of a result that the server has kept, if it has.
function storedIn(text, args) {
  const answer = text.startsWith('{') && isJSON(text) ? JSON.parse(text) : {};
  if (!/^r\d+$/.test(answer.handle)) return undefined;
  const isOfScript = 'result' in answer;
  // After a select, what is shown does not tell the shape of the whole.
  const select = JSON.parse(args).select ? '.' : firstSelect(isOfScript ? answer.result : answer.body);
  return { handle: answer.handle, isPreview: isOfScript || answer.truncated === true, select };
}

function firstSelect(preview) {
  if (Array.isArray(preview)) return '.[:10]';
  return typeof preview === 'string' ? '.[:10000]' : '.';
}

async function queryStored({ handle, select }) {
  const match = toolMatch(ownTool('query_result'), { title: `query_result ${handle}`, fixed: { handle }, args: { select } });
  await open(match);
  if (state.choice.key === match.key) send();
}
