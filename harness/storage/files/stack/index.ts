/** Makes a first experiment from a Compose file: the app, the services that it needs, and a restart under load. */

import { dirname, relative } from 'node:path';
import { leavesOf } from '../../../core/primitives/key-path.js';
import { projectOf } from '../importers/compose/project.js';
import { servicesIn } from '../importers/index.js';
import { type ImportCandidate, ImportLog } from '../importers/shared/import-log.js';
import { displayPath, fileError } from '../text-file.js';
import { addressedBy, chooseStack, type Stack } from './choose.js';
import { type Launch, launchOf, runsAsCommand } from './launch.js';
import { healthCheckOf, readyUrlOf } from './listening.js';
import { type Note, Notes } from './notes.js';
import { peersOf, portChooser } from './peers.js';
import { initFilesOf, presetSettings } from './presets.js';
import { AddressRewriter } from './rewrite-addresses.js';
import { secretHider } from './secrets.js';
import { programKeys, taskLine } from './sections.js';
import { type ComposeService, originOf, servicesOf } from './service.js';
import { shellWord, unsetVariable, variablesIn } from './text.js';

export interface StackExperiment {
  readonly app: string;
  /** Their paths are absolute. */
  readonly settings: object;
  /** Those that a run needs in its environment. */
  readonly variables: readonly string[];
  readonly notes: readonly Note[];
}

/** They change nothing that a run could see, or `supervisor.from` reads them. */
const NO_LOSS = /^(labels|logging|tty|stdin_open|profiles|pull_policy|develop|extends|healthcheck|restart|build|x-)/;
const OF_SUPERVISOR = /^(stop_signal|stop_grace_period|pre_stop|init|mem_limit|deploy|scale)\b/;

export function experimentFromCompose(file: string, wanted: string | undefined): StackExperiment {
  const [profile, candidates] = servicesIn(file);
  const project =
    profile === 'docker' && candidates.some(({ variables }) => variables) && projectOf(file, unsetVariable);
  if (!project)
    throw fileError(
      file,
      'is no Compose file with services. For the files of other platforms, use exitdrill check --from FILE -- COMMAND.',
    );
  const all = servicesOf(project);
  const stack = chooseStack(file, all, wanted);
  const { app } = stack;
  const notes = new Notes();
  const peers = peersOf(stack);
  const hidden = secretHider(all, project.variables);
  const launch = (service: ComposeService): Launch => {
    const peer = peers.find((each) => each.service === service);
    const freedPort = peer?.keepsPort ? undefined : peer?.port;
    return hidden.launch(launchOf(service, freedPort, new AddressRewriter(service, peers, notes), notes));
  };
  const portOf = portChooser(notes);

  const worker = launch(app);
  const cwd = 'cwd' in worker ? worker.cwd : dirname(file);
  const [appPeer, ...others] = peers;
  const services = others.map((peer) => {
    const { service, name } = peer;
    if (service.preset) return [name, { ...presetSettings(service, notes), ...portOf(peer) }];
    const own = launch(service);
    if (healthCheckOf(service))
      notes.add(
        'not-taken',
        originOf(service, 'healthcheck'),
        `to wait for more than its start, add services.${name}.ready.`,
      );
    const listens = peer.port === undefined ? { ready: { port: false } } : portOf(peer, own);
    const stop = stopOf(
      candidates.find(({ names }) => names[0] === service.name),
      file,
    );
    return [name, { ...programKeys(service, own, cwd, worker.env, notes), ...listens, ...stop }];
  });
  const steps = [
    ...peers.flatMap(({ service, name }) =>
      (service.preset === 'postgres' ? initFilesOf(service, notes) : []).map(
        (sql) => `psql -Xq -v ON_ERROR_STOP=1 -f ${shellWord(relative(cwd, sql))} {${name}.url}`,
      ),
    ),
    ...stack.tasks.flatMap((task) => {
      const own = runsAsCommand(task) ? launch(task) : undefined;
      if (own && 'command' in own) return taskLine(own, worker, cwd);
      const why =
        task.build && !task.build.stage ? `there is no ${displayPath(task.build.file)}` : 'runs once, from an image';
      notes.add('not-taken', task, `${why}, and prepare runs on this machine. Put its command in prepare.command.`);
      return [];
    }),
  ];
  const ready = readyUrlOf(app, notes);
  const path = hidden.path(ready?.path ?? '/');
  const { env, ...program } = programKeys(app, worker, cwd, {}, notes) as { env?: object };
  const phase = { burst: 6, path, ...(!ready && { okStatus: { min: 200, max: 499 } }) };
  const settings = {
    description: `${app.name} finishes its requests when it is stopped, and serves again after the restart.`,
    ...(services.length > 0 && { services: Object.fromEntries(services) }),
    ...(steps.length > 0 && { prepare: { command: steps.join(' &&\n') } }),
    worker: {
      ...program,
      cwd,
      ...portOf(appPeer, worker),
      ...(ready?.isTls && { protocol: 'https' }),
      ...(env && { env }),
      ...(ready && { ready: { http: path } }),
    },
    supervisor: { from: { file, service: app.name } },
    load: [
      { ...phase, warmUp: '10s' },
      { ...phase, start: 'restarted' },
    ],
    faults: [{ do: 'replace', when: { inFlight: 'all' }, after: '100ms' }],
    expect: { rejected: 0, dropped: 0, graceKills: 0 },
  };
  noteTheRest(stack, notes);
  const ofServices = [app, ...stack.services, ...stack.tasks].flatMap((each) => each.notes.all);
  return { app: app.name, settings, variables: variablesOf(settings), notes: [...ofServices, ...notes.all] };
}

/** The signal and the grace of a service, where they are not the usual ones. */
function stopOf(service: ImportCandidate | undefined, file: string): { stop?: object } {
  const log = new ImportLog({ source: displayPath(file), runHooks: false, runsImage: true });
  service?.read(log);
  const keys = log.taken.filter(({ line }) => /^stop\.(signal|grace)$/.test(line.key));
  return keys.length > 0 ? { stop: Object.fromEntries(keys.map(({ path, value }) => [path.at(-1), value])) } : {};
}

function noteTheRest({ app, services, tasks, leftOut }: Stack, notes: Notes): void {
  const taken = [app, ...services, ...tasks];
  for (const service of services)
    if (service.preset && !taken.some((each) => addressedBy(each, [service]).length > 0))
      notes.add(
        'check',
        service,
        `no variable holds its address. The code must take that from one, as the name ${service.name} leads nowhere outside Compose.`,
      );
  for (const service of taken)
    for (const key of service.node.unreadKeys)
      if (
        !NO_LOSS.test(key) &&
        !(service === app ? OF_SUPERVISOR.test(key) : !service.preset && key.startsWith('stop_'))
      )
        notes.add('not-taken', originOf(service, key), 'init does not read this key.');
  for (const service of leftOut)
    notes.add(
      'not-taken',
      service,
      `${app.name} does not depend on it, link to it or name it in a variable.${service.preset ? ` If the code needs it, add it under services with preset: ${service.preset}.` : ''}`,
    );
}

function variablesOf(settings: object): string[] {
  const names = leavesOf(settings).flatMap(([path, value]) =>
    path.at(-1) === 'fromEnv'
      ? String(value)
      : [...variablesIn(String(value)), ...[...String(value).matchAll(/'"\$(\w+)"'/g)].map(([, name = '']) => name)],
  );
  return [...new Set(names)];
}
