/** Tells which HTML comments of a Markdown text are in code. No syntax tree is kept: one takes 100 times the text's size. */

import MarkdownIt, { type Token } from 'markdown-it';

/** The parser gives no offsets, so each comment is labelled with its own, between characters that Markdown forbids. */
const LABEL = /\0(\d+)\0/g;
const AFTER_OPENING = '<!--'.length;

/** `offsets` are those of the comments, in rising order. Gives those that are in a code block or a code span. */
export function offsetsInCode(text: string, offsets: readonly number[]): Set<number> {
  const inCode = new Set<number>();
  if (offsets.length === 0) return inCode;
  const parser = new MarkdownIt({ html: true }).disable('table');

  const takeTokens = (tokens: Token[]): void => {
    for (const { type, content, info } of tokens.splice(0)) {
      if (type === 'code_block' || type === 'fence' || type === 'code_inline')
        for (const [, offset] of `${info}${content}`.matchAll(LABEL)) inCode.add(Number(offset));
      else if (type === 'inline' && content.includes('\0')) {
        const spans: Token[] = [];
        parser.inline.parse(content, parser, {}, spans);
        takeTokens(spans);
      }
    }
  };
  // These rules match nothing. They run before each block and each span, and free what has been parsed.
  parser.block.ruler.before('code', 'take-tokens', (state) => {
    takeTokens(state.tokens);
    return false;
  });
  parser.inline.ruler.before('text', 'take-tokens', (state) => {
    takeTokens(state.tokens);
    state.pending = '';
    return false;
  });
  // Nothing else can begin a code span, or keep a backtick from doing so.
  parser.inline.ruler.enableOnly(['take-tokens', 'text', 'escape', 'backticks', 'autolink', 'html_inline']);

  const blocks: Token[] = [];
  parser.block.parse(labelled(text, offsets), parser, {}, blocks);
  takeTokens(blocks);
  return inCode;
}

function labelled(text: string, offsets: readonly number[]): string {
  const plain = text.replaceAll('\0', '\uFFFD');
  const starts = [0, ...offsets.map((offset) => offset + AFTER_OPENING)];
  return (
    starts
      .map((start, index) => (index > 0 ? `\0${offsets[index - 1]}\0` : '') + plain.slice(start, starts[index + 1]))
      .join('')
      .replace(/^\uFEFF/, '')
      .replace(/\r\n?/g, '\n')
      // The parser keeps five numbers for each line.
      .replace(/\n{3,}/g, '\n\n')
  );
}
