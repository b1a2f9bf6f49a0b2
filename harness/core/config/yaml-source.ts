import { type Document, isAlias, isMap, isNode, isScalar, isSeq, LineCounter, type YAMLError } from 'yaml';
import { BadInputError, type SourceLocation } from '../primitives/bad-input.js';
import type { KeyPath } from '../primitives/key-path.js';
import { typeJsonSections, typeScalars } from './json-values.js';
import { LIMITS } from './limits.js';
import { secretsInText } from './secrets/find.js';
import { valueMasker } from './secrets/mask.js';
import { parseDocuments, TOO_DEEP } from './yaml-documents.js';

/** Parsed YAML that remembers where each key stood. Every scalar but null is left as text, except under `json`. */
export interface YamlSource {
  readonly value: unknown;
  placeOf(path: KeyPath): SourceLocation;
}

const SYNTAX_FIXES: Partial<Record<YAMLError['code'], string>> = {
  TAB_AS_INDENT: 'Indent with spaces.',
  DUPLICATE_KEY: 'Keep one of the two.',
};

/** `isJson`: the text is a value under the key `json`. */
export function readYaml(text: string, source: string, isJson = false): YamlSource {
  const [first, second] = readYamlDocuments(text, source, (document) => {
    if (isJson && document.contents) typeScalars(document.contents);
    else if (text.includes('json')) typeJsonSections(document);
  });
  if (first && !second) return first;
  const message = 'is not valid YAML: it holds several documents. Put each experiment in a file of its own.';
  throw new BadInputError({ place: second?.placeOf([]), message });
}

export function readYamlDocuments(
  text: string,
  source: string,
  adjust?: (document: Document.Parsed) => void,
  mostAliases: number = LIMITS.yamlAliases,
): YamlSource[] {
  const lineCounter = new LineCounter();
  return parseDocuments(text, source, lineCounter).map((document) => {
    adjust?.(document);
    return sourceOf(document, text, source, lineCounter, mostAliases);
  });
}

function sourceOf(
  document: Document.Parsed,
  text: string,
  source: string,
  lineCounter: LineCounter,
  mostAliases: number,
): YamlSource {
  const at = (offset: number): SourceLocation => ({ source, line: lineCounter.linePos(offset).line });
  const [error] = document.errors;
  if (error) {
    // No-break spaces come with text pasted from the web. They are invisible, so the parser's error would not help.
    const noBreakSpace = text.split('\n').findIndex((line) => /^\s*\u00A0|^[^#"']*[:-]\u00A0/.test(line));
    if (noBreakSpace >= 0) {
      throw new BadInputError({
        place: { source, line: noBreakSpace + 1 },
        message: 'has a no-break space. Type a plain space in its place.',
      });
    }
    const fix =
      SYNTAX_FIXES[error.code] ?? 'Check the indentation and brackets, and quote text that holds ": " or "{".';
    // What follows a colon is quoted from the file, and may be a password that needed quotes.
    const cause = error.message.replace(/: .*/s, '');
    throw new BadInputError({ place: at(error.pos[0]), message: `is not valid YAML: ${cause}. ${fix}` });
  }

  /** The line of the deepest key on the path that the file has. */
  const placeOf = (path: KeyPath): SourceLocation => {
    let node: unknown = document.contents;
    let offset = document.contents?.range[0] ?? 0;
    for (const step of path) {
      if (isAlias(node)) node = node.resolve(document);
      const pair = isMap(node) ? node.items.find(({ key }) => isScalar(key) && key.value === step) : undefined;
      const start = isSeq(node) ? node.items[Number(step)] : pair?.key;
      if (!isNode(start)) break;
      offset = start.range?.[0] ?? offset;
      node = pair ? pair.value : start;
    }
    return at(offset);
  };

  return { value: expanded(document, text, source, mostAliases), placeOf };
}

function expanded(document: Document.Parsed, text: string, source: string, mostAliases: number): unknown {
  const inputError = (cause: string): BadInputError =>
    new BadInputError({
      place: { source },
      message: `its aliases cannot be expanded: ${cause}. Write the values out.`,
    });
  let value: unknown;
  try {
    value = document.toJS({ maxAliasCount: mostAliases });
  } catch (error) {
    // A password that starts with an asterisk is read as an alias.
    const message = valueMasker(secretsInText(text).map((secret) => secret.replace(/^\*/, '')))(
      (error as Error).message,
    );
    throw inputError(/^Excessive alias/.test(message) ? `they come to more than the limit of ${mostAliases}` : message);
  }
  if (isDeeperThan(value, LIMITS.yamlDepth))
    throw inputError(`one stands inside its own anchor, or the whole ${TOO_DEEP}`);
  return value;
}

function isDeeperThan(value: unknown, levels: number): boolean {
  if (typeof value !== 'object' || value === null) return false;
  return levels === 0 || Object.values(value).some((inner) => isDeeperThan(inner, levels - 1));
}
