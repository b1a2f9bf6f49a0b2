/** The library's types. The package bundles its dependencies, so their declarations must come with it too. */
import { mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { dirname, join, relative, resolve } from 'node:path';
import ts from 'typescript';

const RESOLUTION = { module: ts.ModuleKind.NodeNext };

/** Copies the declarations that `entry` reaches into `folder`, and returns the paths of the originals. */
export function gatherDeclarations(entry: string, folder: string): string[] {
  const copyOf = (file: string): string =>
    join(
      folder,
      relative('.', file)
        .replace(/^dist\/harness\//, '')
        .replaceAll('node_modules/', 'packages/'),
    );
  const files = new Set([resolve(entry)]);
  for (const file of files) {
    let text = readFileSync(file, 'utf8');
    // From the end, so that the earlier positions stay right.
    for (const specifier of specifiersIn(ts.createSourceFile(file, text, ts.ScriptTarget.Latest, true)).toReversed()) {
      const fileName = specifier.text;
      if (fileName.startsWith('node:')) continue;
      const imported = ts.resolveModuleName(fileName, file, RESOLUTION, ts.sys).resolvedModule?.resolvedFileName;
      if (!imported) throw new Error(`${file} imports ${fileName}, which has no declarations.`);
      files.add(imported);
      const path = relative(dirname(copyOf(file)), copyOf(imported)).replace(/\.d\.(c?)ts$/, '.$1js');
      text = `${text.slice(0, specifier.getStart())}'./${path}'${text.slice(specifier.end)}`;
    }
    mkdirSync(dirname(copyOf(file)), { recursive: true });
    writeFileSync(copyOf(file), text);
  }
  return [...files];
}

function specifiersIn(node: ts.Node): ts.StringLiteral[] {
  if (!ts.isStringLiteral(node)) return node.getChildren().flatMap(specifiersIn);
  const { parent } = node;
  const isImported = ts.isImportDeclaration(parent) || ts.isExportDeclaration(parent);
  return isImported || (ts.isImportTypeNode(parent.parent) && parent.parent.argument === parent) ? [node] : [];
}
