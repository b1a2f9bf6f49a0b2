import type { Instruction } from 'dockerfile-ast';
import * as z from 'zod';
import { suggest } from '../../../../core/primitives/suggest.js';
import type { ContainerStart, StartSetting } from './container-start.js';
import { type ImportedValue, inputError } from './import-log.js';
import { loadPackage } from './load-package.js';
import { wordsOf } from './start-command.js';
import { interpolate } from './variables.js';

export interface BuildOptions {
  /** The stage to build. By default, the last. */
  readonly target?: ImportedValue;
  readonly args?: Readonly<Record<string, string>>;
}

export interface Stage extends ContainerStart {
  /** The stage's own instructions, of every kind. */
  readonly keywords: readonly string[];
  /** Those of the stages that it builds on too, with their variables filled in. */
  readonly instructions: readonly (StartSetting & { readonly isFromStage: boolean })[];
}

/** What the chosen stage starts and stops with, including what it inherits from earlier stages. */
export function readDockerfile(text: string, source: string, { target, args = {} }: BuildOptions = {}): Stage {
  const { DockerfileParser }: typeof import('dockerfile-ast') = loadPackage('dockerfile-ast');
  const dockerfile = DockerfileParser.parse(text.replace(/\r\n?/g, '\n'));
  const stages = new Map<string, Stage>();
  const declaredArgs: Record<string, string> = {};
  let [name, stage]: [string, Stage] = ['', { keywords: [], instructions: [] }];

  for (const instruction of dockerfile.getInstructions()) {
    const keyword = instruction.getKeyword();
    const setting = settingOf(instruction, source);
    const expanded = interpolate(setting.text, { ...declaredArgs, ...(keyword !== 'FROM' && stage.env) });
    if (keyword === 'FROM') {
      const [base = '', , alias] = expanded.split(/\s+/).filter((word) => !word.startsWith('--'));
      [name, stage] = [
        alias?.toLowerCase() ?? `${stages.size}`,
        { base, instructions: [], ...stages.get(base.toLowerCase()), keywords: [] },
      ];
    } else {
      if (keyword === 'ARG') Object.assign(declaredArgs, assignmentsIn(expanded, keyword, args));
      const isFromStage = /^\s*COPY\s.*--from=/is.test(instruction.getTextContent());
      const instructions = [...stage.instructions, { ...setting, text: expanded, isFromStage }];
      stage = { ...stage, ...changeBy(setting, expanded, stage), instructions, keywords: [...stage.keywords, keyword] };
    }
    if (name !== '') stages.set(name, stage);
  }
  const chosen = target ? stages.get(target.text.toLowerCase()) : stage;
  if (chosen || !target) return chosen ?? stage;
  throw inputError(target, `${source} has no stage "${target.text}". ${suggest(target.text, [...stages.keys()])}`);
}

function changeBy(setting: StartSetting, expanded: string, { keywords, cmd, env }: Stage): ContainerStart {
  if (setting.name === 'CMD') return { cmd: setting };
  // An ENTRYPOINT clears a CMD that was only inherited.
  if (setting.name === 'ENTRYPOINT') return { entrypoint: setting, cmd: keywords.includes('CMD') ? cmd : undefined };
  if (setting.name === 'ENV') return { env: { ...env, ...assignmentsIn(expanded, 'ENV', {}) } };
  if (setting.name === 'SHELL') return { shell: setting.argv };
  return setting.name === 'STOPSIGNAL' ? { stopSignal: { ...setting, text: unquoted(expanded) } } : {};
}

/** Only a valid JSON list of strings is the exec form: a list in single quotes runs under a shell. */
function settingOf(instruction: Instruction, source: string): StartSetting {
  const text = instruction
    .getArguments()
    .map((argument) => argument.getValue())
    .join(' ');
  const place = { source, line: instruction.getRange().start.line + 1 };
  // The arguments' values have lost their backslashes, which JSON needs.
  return { name: instruction.getKeyword(), text, place, argv: jsonList(instruction.getArgumentsContent() ?? '') };
}

function jsonList(text: string): string[] | undefined {
  try {
    return z.array(z.string()).safeParse(JSON.parse(text)).data;
  } catch {
    return undefined;
  }
}

const unquoted = (text: string): string => text.replace(/^(["'])(.*)\1$/, '$2');

function assignmentsIn(text: string, keyword: string, args: Readonly<Record<string, string>>): Record<string, string> {
  const pairs = /^\w+\s/.test(text) && keyword === 'ENV' ? [wordsOf(text).join(' ').replace(' ', '=')] : wordsOf(text);
  return Object.fromEntries(
    pairs.flatMap((pair) => {
      const [, name = '', value] = /^(\w+)(?:=(.*))?$/.exec(pair) ?? [];
      const chosen = (keyword === 'ARG' ? args[name] : undefined) ?? value;
      return chosen === undefined ? [] : [[name, chosen]];
    }),
  );
}
