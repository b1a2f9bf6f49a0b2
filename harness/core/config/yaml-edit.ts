/** Changes one value in a user's YAML. Every other byte stays, comments and layout included. */
import { isMap, isScalar, isSeq, LineCounter, type ParsedNode, stringify } from 'yaml';
import { parseDocuments } from './yaml-documents.js';

/** Offsets in the text. */
type Span = readonly [from: number, to: number];

/** A null value removes the key, and a list can only lose items. */
export function withYamlValue(text: string, source: string, path: readonly string[], value: unknown): string {
  const nested = (steps: readonly string[]): string =>
    inFlowStyle(steps.reduceRight((inner, step) => ({ [step]: inner }), value));

  /** `keyEnd` is the offset after the node's own key. */
  const edit = (node: ParsedNode, keyEnd: number, steps: readonly string[]): string => {
    const [from, to] = node.range;
    const [step, ...rest] = steps;
    if (step === undefined && isSeq(node) && Array.isArray(value)) {
      const gone = node.items.filter((item) => isScalar(item) && !value.includes(item.value));
      const edited = gone.reduceRight((each, { range }) => without(each, [range[0], range[1]], node.flow), text);
      return value.length === 0 && !node.flow ? withEmpty(edited, keyEnd, '[]') : edited;
    }
    if (step === undefined || !isMap(node))
      return spliced(text, [from, to], `${from === to ? ' ' : ''}${nested(steps)}`);
    const { key, value: inner } = node.items.find((pair) => isScalar(pair.key) && pair.key.value === step) ?? {};
    if (!key || !inner) return withPair(text, from, `${step}: ${nested(rest)}`, node.flow);
    if (rest.length > 0 || value !== null) return edit(inner, key.range[1], rest);
    const edited = without(text, [key.range[0], text.slice(0, inner.range[1]).trimEnd().length], node.flow);
    return node.items.length === 1 && !node.flow ? withEmpty(edited, keyEnd, '{}') : edited;
  };
  return edit(parseDocuments(text, source, new LineCounter())[0]?.contents as ParsedNode, 0, path);
}

/** As the first pair of the mapping that begins at `from`. */
function withPair(text: string, from: number, pair: string, isFlow = false): string {
  if (isFlow) return spliced(text, [from + 1, from + 1], ` ${pair},`);
  const indent = /( *)$/.exec(text.slice(text.lastIndexOf('\n', from) + 1, from))?.[0];
  return spliced(text, [from, from], `${pair}${/\r?\n/.exec(text)?.[0] ?? '\n'}${indent}`);
}

/** Without an item of a list, or a pair of a mapping. A comment after it keeps its line. */
function without(text: string, [from, to]: Span, isFlow = false): string {
  const [before, after] = [text.slice(0, from), text.slice(to)];
  if (isFlow) return /^\s*,/.test(after) ? before + after.replace(/^\s*, */, '') : before.replace(/, *$/, '') + after;
  return /^[ \t]*#/.test(after)
    ? before.replace(/- +$/, '') + after.trimStart()
    : before.replace(/\r?\n *(- +)?$/, '') + after;
}

/** A block with nothing left in it would be read as no value. */
function withEmpty(text: string, keyEnd: number, empty: '[]' | '{}'): string {
  const at = text.indexOf(':', keyEnd) + 1;
  return spliced(text, [at, at], ` ${empty}`);
}

const inFlowStyle = (value: unknown): string => stringify(value, { collectionStyle: 'flow', lineWidth: 0 }).trim();

const spliced = (text: string, [from, to]: Span, inserted: string): string =>
  text.slice(0, from) + inserted + text.slice(to);
