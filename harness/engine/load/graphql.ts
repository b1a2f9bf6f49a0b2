/** Tells the selections of a GraphQL document, such as `orders{id}`, from placeholders. */

const DOCUMENT =
  /^(?:\s|#.*\n)*(?:(?:query|mutation|subscription)(?:\s+\w+(?:\{\w+\})?)?\s*[({@]|fragment\s+\w+\s+on\s|\{(?:\s|#.*\n)*(?:\.{3}|[A-Za-z_]))/;
const IN_JSON = /(?<="query"\s{0,9}:\s{0,9}")[^"\\]*(?:\\.[^"\\]*)*/g;
const IN_QUERY_STRING = /(?<=(?:^|[?&])query=)[^&]*/g;
const TOKEN = /"""[\s\S]*?"""|"(?:[^"\\]|\\.)*"|#.*|\{\w+\}|\w+|[^\s,]/g;

/** The offsets of the selections of one field, in a text that is a document, or has one as its `query` field or parameter. */
export function selectionsIn(text: string): number[] {
  if (!text.includes('{')) return [];
  const documents = [
    { index: 0, document: text },
    ...[...text.matchAll(IN_JSON)].map(({ 0: value, index }) => ({ index, document: unescapedJson(value) })),
    ...[...text.matchAll(IN_QUERY_STRING)].map(({ 0: value, index }) => ({ index, document: unescapedQuery(value) })),
  ];
  return documents.flatMap(({ index, document }) =>
    DOCUMENT.test(document) ? selectionsOf(document).map((at) => index + at) : [],
  );
}

/** A selection follows a field or a type, outside strings and arguments. In an alias or a name, a word in braces is a placeholder. */
function selectionsOf(document: string): number[] {
  const tokens = [...document.matchAll(TOKEN)].filter(([token]) => !token.startsWith('#'));
  let [openBraces, openParentheses] = [0, 0];
  return tokens.flatMap(({ 0: token, index }, position) => {
    const near = (offset: number): string => tokens[position + offset]?.[0] ?? '';
    openBraces += Number(token === '{') - Number(token === '}');
    openParentheses += Number(token === '(') - Number(token === ')');
    const followsField = /^(\w+|\)|\.)$/.test(near(-1)) && (openBraces > 0 || near(-2) === 'on');
    return /^\{\w+\}$/.test(token) && openParentheses === 0 && followsField && !/^[:(]$/.test(near(1)) ? index : [];
  });
}

// Each escape is padded to its old length, so that offsets hold. An escaped backslash takes the next character with it.
const unescapedJson = (value: string): string =>
  value.replace(
    /\\\\\\?.|\\u[\da-f]{4}|\\./gi,
    (found) => ({ '\\"': '"', '\\n': '\n' })[found]?.padEnd(2) ?? ' '.repeat(found.length),
  );

const unescapedQuery = (value: string): string =>
  value
    .replaceAll('+', ' ')
    .replace(/%([\da-f]{2})/gi, (_, code: string) => String.fromCharCode(Number.parseInt(code, 16)).padEnd(3));
