/** Reads a platform's YAML or JSON file, whose inline templates are harmless in settings that are not read. */

import JSON5 from 'json5';
import { type Document, LineCounter, visit } from 'yaml';
import { LIMITS } from '../../../../core/config/limits.js';
import { parseDocuments } from '../../../../core/config/yaml-documents.js';
import { readYamlDocuments, type YamlSource } from '../../../../core/config/yaml-source.js';
import { BadInputError } from '../../../../core/primitives/bad-input.js';
import { displayPath, readTextFile } from '../../text-file.js';

const BLOCK_TEMPLATE = /^[ \t]*(\{\{-?\s*(if|else|with|range|toYaml|include|template|tpl)\b|\{%).*/gm;

/** `adjust` may change a YAML document before its aliases are expanded. */
export function readDocuments(file: string, adjust?: (document: Document.Parsed) => void): YamlSource[] {
  const [text, source] = [readTextFile(file), displayPath(file)];
  if (/\.json5?$/i.test(file)) return [jsonDocument(text, source)];

  const tidied = text.replace(/\r\n?/g, '\n');
  // The same length, so that every offset stays.
  const plain = tidied.replace(/\{\{(?!\w+:)(.*?)\}\}/g, (template) => toPrivateUse(template));
  refuseBlockTemplates(tidied, plain, source);
  return readYamlDocuments(plain, source, adjust, LIMITS.importedAliases);
}

const PRIVATE_USE = 0xe000;

/** Hides a template's punctuation from the YAML parser. */
const toPrivateUse = (template: string): string =>
  template.replace(/[ -~]/g, (character) => String.fromCharCode(PRIVATE_USE + character.charCodeAt(0)));

export const withTemplates = (text: string): string =>
  text.replace(/[\uE020-\uE07E]/g, (character) => String.fromCharCode(character.charCodeAt(0) - PRIVATE_USE));

/** A template line inside a string, as in a ConfigMap, is the application's own. */
function refuseBlockTemplates(text: string, plain: string, source: string): void {
  const templates = [...text.matchAll(BLOCK_TEMPLATE)];
  if (templates.length === 0) return;
  const strings: (readonly number[])[] = [];
  for (const document of parseDocuments(plain, source, new LineCounter()))
    visit(document, { Scalar: (_, { type, range }) => void (type !== 'PLAIN' && range && strings.push(range)) });

  const isInString = (offset: number): boolean => strings.some(([from = 0, to = 0]) => from < offset && offset < to);
  const outside = templates.find(({ index }) => !isInString(index));
  if (!outside) return;
  throw new BadInputError({
    place: { source, line: text.slice(0, outside.index).split('\n').length },
    message: `${outside[0].trim()} is an unresolved template that could add or remove any setting. Name the rendered file, as from \`helm template\`.`,
  });
}

/** pm2 evaluates its JSON as JavaScript, so working files have comments, bare keys and trailing commas. */
function jsonDocument(text: string, source: string): YamlSource {
  try {
    return { value: JSON5.parse(text), placeOf: () => ({ source }) };
  } catch (error) {
    const { message, lineNumber } = error as SyntaxError & { lineNumber?: number };
    throw new BadInputError({
      place: { source, line: lineNumber },
      message: `is not plain data (${message}). Write the values out.`,
    });
  }
}
