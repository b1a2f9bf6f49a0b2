/** How a service of the Compose file is started in a run: by its command in its folder, or else as its image. */

import { basename } from 'node:path';
import { isFolder } from '../../../worlds/os/files.js';
import { commandOf } from '../importers/shared/container-start.js';
import { inputError } from '../importers/shared/import-log.js';
import { followCommand, withoutContainerWrappers, wordsOf } from '../importers/shared/start-command.js';
import { displayPath } from '../text-file.js';
import { hostPath, mountOf } from './container-files.js';
import type { Variable } from './environment.js';
import { listeningCommand, listeningValue } from './listening.js';
import { LocalPaths } from './local-paths.js';
import type { Notes } from './notes.js';
import type { AddressRewriter } from './rewrite-addresses.js';
import { type ComposeService, originOf } from './service.js';
import { taken, variablesIn } from './text.js';

export type Launch = { readonly env: Readonly<Record<string, string>> } & (
  | { readonly command: readonly string[]; readonly cwd: string }
  | { readonly image: string; readonly args: readonly string[] }
);

/** They describe the image's own file system. */
const OF_THE_IMAGE = /^(PATH|HOME|VIRTUAL_ENV|LD_LIBRARY_PATH|\w+_HOME|BUNDLE_PATH)$/;
/** No word of it means anything to a shell. */
const PLAIN_SCRIPT = /^(?!\w+=|exec |cd )(?:[\w@%+=:,./ -]|\{[\w.]+\})+$/;
/** Holds the place of a word with spaces, which is rewritten alone. */
const SPACED_WORD = '\uE001';

/** `API_PREFIX=/api` is no file, even where the code is in /api. */
const isRoute = ({ name, text }: Variable): boolean =>
  text.startsWith('/') &&
  /PREFIX|ROUTE|HREF|ENDPOINT|UR[LI]$|SCRIPT_NAME|(BASE|ROOT|CONTEXT|API|HEALTH\w*)_?PATH$/i.test(name);

/** The container's command, if the files say what it is. */
const argvOf = ({ start }: ComposeService): string[] => commandOf(start).argv.map(taken);

/** The service's code is on this machine: it is built from a folder, or a mounted one is its working folder. */
function folderOf({ build, files }: ComposeService): string | undefined {
  const mount = mountOf(files, files.workdir);
  const mounted = mount && hostPath(mount, files.workdir);
  return [mounted, build?.context].find((each) => each !== undefined && isFolder(each));
}

/** The command names a file that another stage builds, such as a compiled program or a jar. */
function isMadeInImage(service: ComposeService): boolean {
  const [program = '', ...args] = withoutContainerWrappers(argvOf(service));
  const words = [program, ...args].flatMap(wordsOf).filter((word) => word === program || /\.[jw]ar$|\.dll$/.test(word));
  const made = (service.build?.stage?.instructions ?? [])
    .filter(({ isFromStage }) => isFromStage)
    .flatMap(({ text }) => wordsOf(text).map((word) => basename(word)));
  return words.some((word) => made.includes(basename(word)) || (made.length > 0 && word.endsWith('.dll')));
}

export const runsAsCommand = (service: ComposeService): boolean =>
  folderOf(service) !== undefined && /^[^-]/.test(argvOf(service)[0] ?? '') && !isMadeInImage(service);

/** `port` is the one that it has in its container, if it is to have a free one instead. */
export function launchOf(
  service: ComposeService,
  port: number | undefined,
  addresses: AddressRewriter,
  notes: Notes,
): Launch {
  const cwd = runsAsCommand(service) ? folderOf(service) : undefined;
  const { cmd, entrypoint } = service.start;
  const { name = 'command', place = service.place } = cmd ?? entrypoint ?? {};
  const origin = { key: /^[A-Z]/.test(name) ? name : `${service.name}.${name}`, place };
  const rewritten = (words: readonly string[]): string[] =>
    byLine(words, (line) => listeningCommand(addresses.text(line, origin), port));
  const envOf = (variables: readonly Variable[]): Launch['env'] =>
    Object.fromEntries(
      addresses
        .environment(variables)
        .map((each) => [each.name, listeningValue(each.name, each.text, port, service.name)]),
    );
  if (cwd === undefined) {
    const args = service.node.has('command') ? rewritten((cmd?.argv ?? []).map(taken)) : [];
    return { image: imageOf(service, notes), args, env: envOf(service.env.filter(({ isOfImage }) => !isOfImage)) };
  }

  const step = service.build?.stage?.instructions.find((each) => each.name === 'RUN');
  if (step)
    notes.add(
      'check',
      { key: 'RUN', place: step.place },
      `no image is built, so run its installs and builds yourself, in the folder ${displayPath(cwd)}/`,
    );
  const local = new LocalPaths(service, cwd, notes);
  const variables = service.env.flatMap((variable) => {
    if (!OF_THE_IMAGE.test(variable.name) && !(variable.isOfImage && /\$[{A-Z]/.test(variable.text)))
      return isRoute(variable) ? variable : { ...variable, text: local.text(variable.text, variable) };
    notes.add('not-taken', variable, 'it describes the image, and the command runs on this machine.');
    return [];
  });
  const [program = '', ...args] = rewritten(withoutContainerWrappers(argvOf(service)));
  const command = [...local.program(program, origin), ...args.map((word) => local.text(word, origin))];
  return { command: withShellAsInImage(command, service), cwd, env: envOf(variables) };
}

/** Rewrites a command as one line, so that an option and its value are seen together. */
function byLine(words: readonly string[], rewrite: (line: string) => string): string[] {
  const hasSpace = (word: string): boolean => /\s/.test(word) || word === '';
  const line = words.map((word) => (hasSpace(word) ? SPACED_WORD : word)).join(' ');
  const spaced = words.filter(hasSpace).map(rewrite);
  return words.length === 0
    ? []
    : rewrite(line)
        .split(' ')
        .map((word) => (word === SPACED_WORD ? (spaced.shift() ?? '') : word));
}

/** `supervisor.from` puts back a shell that stays as the parent. This machine's sh stays where the image's would not. */
function withShellAsInImage(command: readonly string[], { base }: ComposeService): readonly string[] {
  const [shell = '', option, script = '', ...rest] = command;
  if (!/^(sh|ash|dash)$/.test(basename(shell)) || option !== '-c') return command;
  if (PLAIN_SCRIPT.test(script.trim())) return withoutContainerWrappers(script.trim().split(/ +/));
  const isReplaced = (image: string): boolean => followCommand(['sh', '-c', script], image).ending.is !== 'shell';
  const needsExec = isReplaced(basename(shell) === 'ash' ? 'busybox' : base) && !isReplaced('');
  const last = /(?<=^|&&|;|\n)(\s*(?:\w+=\S* +)*)((?:[^&;\n"']|"[^"]*"|'[^']*')+)$/;
  return ['sh', '-c', needsExec ? script.trimEnd().replace(last, '$1exec $2') : script, ...rest];
}

function imageOf(service: ComposeService, notes: Notes): string {
  const { node, name, build, files, place } = service;
  const written = node.peek('image');
  const [unset] = variablesIn(taken(written?.text ?? ''));
  if (unset)
    throw inputError(
      { ...originOf(service, 'image'), name: `${name}.image` },
      `${unset} has no value. Export it, or put it in .env.`,
    );
  if (!written && !build) throw inputError({ name, place }, 'has neither image nor build. Add one.');
  const image = written?.text ?? service.builtImage;
  const whyBuilt = argvOf(service).length > 0 ? 'its program is made in the image' : 'its command is not in the files';
  const why = build && !build.stage ? `there is no ${displayPath(build.file)}` : whyBuilt;
  notes.add(
    'check',
    service,
    build
      ? `${why}, so it runs as the image ${image}. Build that first: docker compose build ${name}`
      : `runs as an image, and a run pulls none. First: docker pull ${image}`,
  );
  if (node.has('entrypoint'))
    notes.add('not-taken', originOf(service, 'entrypoint'), 'an image runs with its own entrypoint.');
  for (const mount of files.mounts)
    if (mount.source && !mount.isCopy) notes.add('not-taken', mount, `nothing is mounted at ${mount.target}.`);
  return image;
}
