/** Under the key `json`, scalars keep their JSON types: `2` is a number, and `"2"` is text. Elsewhere all are text. */

import { type Document, isNode, isPair, isScalar, type Node, visit } from 'yaml';

const JSON_LITERAL = /^(true|false|-?(0|[1-9]\d*)(\.\d+)?([eE][-+]?\d+)?)$/;
/** The keys of these sections are the user's own names. */
const NAMED_SECTIONS: readonly unknown[] = ['env', 'headers', 'keep', 'mix', 'services', 'sites'];

export function typeJsonSections(document: Document): void {
  visit(document, {
    Pair(_, { key, value }, ancestors) {
      const parent = ancestors.at(-2);
      const isUsersName = isPair(parent) && isScalar(parent.key) && NAMED_SECTIONS.includes(parent.key.value);
      if (!isScalar(key) || key.value !== 'json' || isUsersName || !isNode(value)) return undefined;
      typeScalars(value);
      return visit.SKIP;
    },
  });
}

export function typeScalars(root: Node): void {
  visit(root, {
    Scalar(role, node) {
      if (role !== 'key' && node.type === 'PLAIN' && JSON_LITERAL.test(String(node.value)))
        node.value = JSON.parse(String(node.value));
    },
  });
}
