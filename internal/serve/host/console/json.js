// Reading and laying out JSON without rounding its numbers.

// parse keeps the digits of a number that a double cannot hold, for JSON.stringify to write again.
function parse(text) {
  const isRounded = value => typeof value === 'number' && Math.abs(value) > Number.MAX_SAFE_INTEGER;
  return JSON.parse(text, (_, value, context) => (context && isRounded(value) ? JSON.rawJSON(context.source) : value));
}

function isJSON(text) {
  try {
    JSON.parse(text);
    return true;
  } catch {
    return false;
  }
}

// indent lays out JSON and returns other text as it is. It changes nothing but white space.
function indent(text) {
  if (!isJSON(text)) return text;
  let depth = 0;
  const newline = () => `\n${'  '.repeat(depth)}`;
  return text.replace(/"[^"\\]*(?:\\.[^"\\]*)*"|\{\}|\[\]|[{}[\],:]|\s+/g, token => {
    switch (token) {
      case '{':
      case '[':
        depth++;
        return token + newline();
      case '}':
      case ']':
        depth--;
        return newline() + token;
      case ',':
        return token + newline();
      case ':':
        return ': ';
      default:
        return token.trim();
    }
  });
}

function textOf(result) {
  return result.content.filter(block => block.type === 'text').map(block => block.text).join('\n');
}

function sizeOf(text) {
  const bytes = new Blob([text]).size;
  return bytes < 1000 ? `${bytes} B` : `${(bytes / 1000).toFixed(1)} KB`;
}
