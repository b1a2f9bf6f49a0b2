/** Lists the names that a built package offers, as `[subject, name]`, from the outside only. */
import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { execa } from 'execa';
import ts from 'typescript';
import { exitdrill, readLines } from '../support/cli.js';

const readJson = (...path) => JSON.parse(readFileSync(join(...path), 'utf8'));
const under = (subject, names) => names.map((name) => [subject, String(name)]);
const captured = (text, pattern) => [...text.matchAll(pattern)].map(([, name]) => name);

/** An option that takes a value ends in `=`. */
const optionsIn = (help) =>
  [...help.matchAll(/^ {2}(?:(-\w), )?(--[\w-]+)( [<[])?/gm)].flatMap(([, short, long, value]) =>
    [short ?? [], long].flat().map((flag) => (value ? `${flag}=` : flag)),
  );

async function commands(root) {
  const { stdout } = await execa(process.execPath, [
    join(root, readJson(root, 'package.json').bin.exitdrill),
    '--help',
  ]);
  const names = captured(stdout.split('Options:')[1], /^ {2}([a-z]+)/gm);
  const found = [...under('commands', names), ...under('options', optionsIn(stdout))];
  for (const name of names)
    found.push(...under(`options of ${name}`, optionsIn((await exitdrill(root, ['help', name])).stdout)));
  return found;
}

function yamlKeys(root) {
  const walk = (node, path) =>
    typeof node !== 'object'
      ? []
      : [
          ...under(`values of ${path}`, node.enum ?? []),
          ...under(`keys of ${path}`, Object.keys(node.properties ?? {})),
          ...Object.entries(node.properties ?? {}).flatMap(([key, inner]) => walk(inner, `${path}.${key}`)),
          ...[node.anyOf, node.oneOf, node.items].flat().flatMap((inner) => walk(inner, path)),
          ...walk(node.additionalProperties, `${path}.*`),
        ];
  const { allOf } = readJson(root, 'experiment.schema.json');
  return allOf.flatMap((kind) => walk(kind.then, kind.if.properties.kind.const));
}

async function findingCodes(root) {
  return under('finding codes', captured((await exitdrill(root, ['explain'])).stdout, /^\w+ ([a-z-]+)$/gm));
}

/** `RunResult` is a run of the JSON output, so this covers the fields and values that no fixture gives. */
async function library(root) {
  const { exports } = readJson(root, 'package.json');
  const entry = join(root, exports['.'].types);
  const program = ts.createProgram([entry], { strict: true, module: ts.ModuleKind.NodeNext, types: [] });
  const checker = program.getTypeChecker();
  const walk = (type, path, depth = 0) => {
    if (type.isUnion()) return type.types.flatMap((each) => walk(each, path, depth));
    if (type.isStringLiteral()) return under(`values of type ${path}`, [type.value]);
    if (checker.isArrayType(type) || checker.isTupleType(type)) return walk(type.getNumberIndexType(), path, depth);
    const isOurs = ({ declarations = [] }) =>
      !declarations.some((each) => program.isSourceFileDefaultLibrary(each.getSourceFile()));
    return (depth < 4 ? type.getProperties().filter(isOurs) : []).flatMap((field) => [
      [`fields of type ${path}`, field.name],
      ...walk(checker.getTypeOfSymbol(field), `${path}.${field.name}`, depth + 1),
    ]);
  };
  const exported = checker.getExportsOfModule(checker.getSymbolAtLocation(program.getSourceFile(entry)));
  return [
    ...under('entry points', Object.keys(exports)),
    ...under('exported values', Object.keys(await import(pathToFileURL(join(root, exports['.'].default)).href))),
    ...exported.flatMap((symbol) => {
      const declared = symbol.flags & ts.SymbolFlags.Alias ? checker.getAliasedSymbol(symbol) : symbol;
      return [['exported names', symbol.name], ...walk(checker.getDeclaredTypeOfSymbol(declared), symbol.name)];
    }),
  ];
}

function fieldsOf(value, path) {
  if (Array.isArray(value)) return value.flatMap((item) => fieldsOf(item, path));
  if (typeof value !== 'object' || value === null) return [];
  return Object.entries(value).flatMap(([key, inner]) => [
    [`fields of ${path}`, key],
    ...fieldsOf(inner, `${path}.${key}`),
  ]);
}

/** Of what each command prints with --json, and of the files of the runs that they store. */
async function jsonFields(_root, project) {
  const runsDir = join(project, 'results/runs');
  const stored = readdirSync(runsDir).sort();
  const storedRun = (name) =>
    join(
      runsDir,
      stored.findLast((dir) => dir.includes(`-${name}-`)),
    );
  const found = [];
  for (const line of [
    ['report', storedRun('spool')],
    ['diff', storedRun('web'), storedRun('missed')],
    'run web missed rollout queue nightly --sim',
    'run web --sim --set load.burst=3',
    'run no-such-experiment',
    'accept web --sim',
    'sweep web --sim --vary load.burst=2,3',
    'tune web --sim --vary supervisor.stop.grace=299ms..302ms --goal dropped=0',
    'list web',
    'validate web',
  ]) {
    const [command, ...args] = Array.isArray(line) ? line : line.split(' ');
    found.push(...fieldsOf(JSON.parse((await exitdrill(project, [command, '--json', ...args])).stdout), command));
  }
  for (const dir of readdirSync(runsDir).filter((each) => !stored.includes(each))) {
    found.push(...under('files of a run', readdirSync(join(runsDir, dir))));
    found.push(...under('fields of result.json', Object.keys(readJson(runsDir, dir, 'result.json'))));
    found.push(...fieldsOf(readLines(join(runsDir, dir, 'losses.ndjson')), 'losses.ndjson'));
    for (const event of readLines(join(runsDir, dir, 'history.ndjson')))
      found.push(...fieldsOf(event, `event ${event.type}`));
  }
  // What lies deeper depends on how busy the machine is.
  for (const line of ['check --json --only plain -- node server.mjs', 'prune --json --keep 1']) {
    const [command] = line.split(' ');
    const fields = Object.keys(JSON.parse((await exitdrill(project, line.split(' '))).stdout));
    found.push(
      ...under(
        `fields of ${command}`,
        fields.filter((field) => field !== 'reason'),
      ),
    );
  }
  return found;
}

async function jobServiceOptions(root) {
  const { stdout } = await execa(process.execPath, [join(root, 'fixtures/job-service/dist/main.js'), '--help']);
  return under('options of the job service', optionsIn(stdout));
}

export const LISTERS = { commands, yamlKeys, findingCodes, library, jsonFields, jobServiceOptions };
