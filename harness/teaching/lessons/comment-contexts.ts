/** How Markdown reads each HTML comment of a text. No syntax tree is kept: one takes 100 times the text's size. */

import MarkdownIt, { type Token } from 'markdown-it';

/**
 * A comment that begins a line makes a block of raw HTML of that line, and ends the paragraph above it.
 * With `block-in-prose`, that block holds text too, or cuts a paragraph in two.
 */
export type CommentContext = 'code' | 'block' | 'block-in-prose';

/** The parser gives no offsets, so each comment is labelled with its own, between characters that Markdown forbids. */
const LABEL = /\0(\d+)\0/g;
const LEADING_LABEL = /^\s*<!--\0(\d+)\0/;
const AFTER_OPENING = '<!--'.length;

/** `offsets` are those of the comments, in rising order. A comment within a line of text is left out. */
export function contextsOf(text: string, offsets: readonly number[]): Map<number, CommentContext> {
  const contexts = new Map<number, CommentContext>();
  if (offsets.length === 0) return contexts;
  const parser = new MarkdownIt({ html: true }).disable('table');
  const takeBlock = blockReader(contexts);

  const takeTokens = (tokens: Token[]): void => {
    for (const token of tokens.splice(0)) {
      const { type, content, info } = token;
      if (token.block) takeBlock(token);
      if (type === 'code_block' || type === 'fence' || type === 'code_inline')
        for (const [, offset] of `${info}${content}`.matchAll(LABEL)) contexts.set(Number(offset), 'code');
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
  return contexts;
}

/** Takes the blocks in order, and notes the comments that begin one. */
function blockReader(contexts: Map<number, CommentContext>): (token: Token) => void {
  /** The last paragraph, as far as the comments on the lines straight after it. `cutAt` is the first of those. */
  let paragraph: { readonly endLine: number; readonly cutAt?: number } | undefined;
  return ({ type, content, map }) => {
    if (type === 'inline' || type === 'paragraph_close') return;
    const [startLine, endLine = 0] = map ?? [];
    const above = paragraph?.endLine === startLine ? paragraph : undefined;
    const label = type === 'html_block' ? LEADING_LABEL.exec(content)?.[1] : undefined;
    paragraph = undefined;
    if (type === 'paragraph_open') {
      if (above?.cutAt !== undefined) contexts.set(above.cutAt, 'block-in-prose');
      paragraph = { endLine };
    } else if (label !== undefined) {
      contexts.set(Number(label), content.replace(/<!--.*?-->/gs, '').trim() ? 'block-in-prose' : 'block');
      paragraph = above && { endLine, cutAt: above.cutAt ?? Number(label) };
    }
  };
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
