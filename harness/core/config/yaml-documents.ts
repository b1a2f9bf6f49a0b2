import { Composer, type CST, type Document, Lexer, type LineCounter, Parser } from 'yaml';
import { BadInputError } from '../primitives/bad-input.js';
import { LIMITS } from './limits.js';

export const TOO_DEEP = `is nested deeper than the limit of ${LIMITS.yamlDepth} levels`;

/** The parser's stack holds the document and a scalar, as well as the nested collections. */
const DEEPEST_STACK = LIMITS.yamlDepth + 2;

/** Returns at least one document, even for empty text. Every scalar but null is left as text. */
export function parseDocuments(text: string, source: string, lines: LineCounter): Document.Parsed[] {
  // The library would print a warning of its own for a key such as the one in `{{ x }}`.
  const composer = new Composer({ schema: 'failsafe', customTags: ['null'], merge: true, logLevel: 'error' });
  const tidied = text.replace(/\r(?!\n)/g, '\n');
  return [...composer.compose(tokensWithinLimits(tidied, source, lines), true, tidied.length)];
}

/** Checked as the text is read: on a file far past the limits, parsing alone would take minutes. */
function* tokensWithinLimits(text: string, source: string, lines: LineCounter): Iterable<CST.Token> {
  const parser = new Parser(lines.addNewLine);
  const inputError = (message: string): BadInputError =>
    new BadInputError({ place: { source, line: lines.lineStarts.length }, message });
  lines.addNewLine(0);
  for (const lexeme of new Lexer().lex(text)) {
    yield* parser.next(lexeme);
    const top = parser.stack.at(-1);
    if (parser.stack.length > DEEPEST_STACK) throw inputError(`${TOO_DEEP}. Check the brackets and the indentation.`);
    // The last item may be a comment, or the space after a comma.
    if (top && 'items' in top && top.items.length > LIMITS.yamlItems + 1)
      throw inputError(`has a list or mapping over the limit of ${LIMITS.yamlItems} items. Split the file.`);
  }
  yield* parser.end();
}
