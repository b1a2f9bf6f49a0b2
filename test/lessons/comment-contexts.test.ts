import fc from 'fast-check';
import { fromMarkdown } from 'mdast-util-from-markdown';
import t from 'tap';
import { contextsOf } from '#harness/teaching/lessons/comment-contexts';

const COMMENT = '<!-- exitdrill a b -->';
const PIECES = [
  COMMENT,
  COMMENT,
  '`',
  '``',
  '\n```\n',
  '\n',
  '\r\n',
  '\n\n',
  '\n\n    ',
  '\n\n> ',
  '\n\n- ',
  '\\',
  'a ',
  '*',
  '\n# ',
];

const codeOf = (node): number[][] =>
  /^(code|inlineCode)$/.test(node.type)
    ? [[node.position.start.offset, node.position.end.offset]]
    : (node.children ?? []).flatMap(codeOf);

t.test('another CommonMark parser finds the same comments in code', async (t) => {
  const agrees = (pieces: string[]): boolean => {
    const text = pieces.join('');
    const offsets = [...text.matchAll(/<!--/g)].map(({ index }) => index);
    const [code, found] = [codeOf(fromMarkdown(text)), contextsOf(text, offsets)];
    return offsets.every(
      (offset) => (found.get(offset) === 'code') === code.some(([from, to]) => from <= offset && offset < to),
    );
  };
  t.doesNotThrow(() =>
    fc.assert(fc.property(fc.array(fc.constantFrom(...PIECES), { maxLength: 20, size: 'max' }), agrees), {
      seed: 1,
      numRuns: 2000,
    }),
  );
});
