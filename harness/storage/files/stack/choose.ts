/** Chooses the app among a project's services, and the others that it needs. */

import { BadInputError } from '../../../core/primitives/bad-input.js';
import { suggest } from '../../../core/primitives/suggest.js';
import { fileError } from '../text-file.js';
import { addressesIn } from './find-addresses.js';
import { isTool, storePortOf } from './known-images.js';
import { healthCheckOf, mainPortOf } from './listening.js';
import type { ComposeService } from './service.js';
import { taken } from './text.js';

export interface Stack {
  readonly app: ComposeService;
  /** Each comes after those that it needs. */
  readonly services: readonly ComposeService[];
  /** They run to their end before the app starts, as migrations do. */
  readonly tasks: readonly ComposeService[];
  readonly leftOut: readonly ComposeService[];
}

type All = readonly ComposeService[];

const isStore = ({ base }: ComposeService): boolean => storePortOf(base) !== undefined;
const hasProfile = ({ node }: ComposeService): boolean => node.has('profiles');

const isMigration = (service: ComposeService): boolean =>
  /migrat|flyway|liquibase/i.test(service.name) && !service.node.has('ports');

const isTask = (service: ComposeService, all: All): boolean =>
  isMigration(service) ||
  all.some(({ dependsOn }) => dependsOn.some(({ name, completes }) => completes && name === service.name));

/** The other services whose addresses its environment or its command holds. */
export function addressedBy(service: ComposeService, all: All): ComposeService[] {
  const { env, start } = service;
  const hosts = [
    ...env.flatMap(({ name, text }) => addressesIn(text, name)),
    ...[start.entrypoint, start.cmd].flatMap((setting) => addressesIn(taken(setting?.text ?? ''))),
  ].map(({ host }) => host);
  return all.filter((other) => other !== service && other.hosts.some((host) => hosts.includes(host)));
}

function neededBy(service: ComposeService, all: All): ComposeService[] {
  const listed = all.filter((other) => service.dependsOn.some(({ name }) => name === other.name));
  return [...new Set([...listed, ...addressedBy(service, all)])];
}

export function chooseStack(file: string, all: All, wanted: string | undefined): Stack {
  const app = wanted === undefined ? obviousApp(file, all) : all.find(({ name }) => name === wanted);
  const names = all.map(({ name }) => name);
  if (!app) throw fileError(file, `has no "${wanted}". ${suggest(wanted ?? '', names)}`);

  const seen = new Set([app]);
  const needed: ComposeService[] = [];
  const addNeeds = (service: ComposeService): void => {
    for (const { name, key, place } of service.dependsOn)
      if (!names.includes(name))
        throw new BadInputError({ place, key, message: `there is no service "${name}". ${suggest(name, names)}` });
    for (const each of neededBy(service, all)) add(each);
  };
  const add = (service: ComposeService): void => {
    if (seen.has(service)) return;
    seen.add(service);
    addNeeds(service);
    needed.push(service);
  };
  addNeeds(app);
  // `docker compose up` also runs a migration for which nothing waits.
  for (const each of all)
    if (isMigration(each) && !hasProfile(each) && neededBy(each, all).some((other) => needed.includes(other)))
      add(each);
  return {
    app,
    services: needed.filter((each) => !isTask(each, all)),
    tasks: needed.filter((each) => isTask(each, all)),
    leftOut: all.filter((each) => !seen.has(each)),
  };
}

function obviousApp(file: string, all: All): ComposeService {
  const possible = all.filter((each) => !isStore(each) && !isTask(each, all));
  // Each narrows the choice, unless it would leave nothing.
  const signs: readonly ((service: ComposeService, rivals: All) => boolean)[] = [
    ({ base }) => !isTool(base),
    (service) => !hasProfile(service),
    ({ build }) => build !== undefined,
    (service) =>
      ['ports', 'expose'].some((key) => service.node.has(key)) ||
      (service.node.has('healthcheck') && healthCheckOf(service)?.url !== undefined),
    (service) => mainPortOf(service) !== undefined,
    (service) => neededBy(service, all).some(isStore),
    (service, rivals) => !rivals.some((rival) => addressedBy(rival, all).includes(service)),
  ];
  const [app, ...others] = signs.reduce((rivals, sign) => {
    const left = rivals.filter((each) => sign(each, rivals));
    return left.length > 0 ? left : rivals;
  }, possible);
  if (app && others.length === 0) return app;
  const list = (services: All): string => services.map(({ name }) => name).join(', ');
  throw fileError(
    file,
    app
      ? `has several services that could be the app: ${list([app, ...others])}. Name one with --service NAME.`
      : `has no service that looks like an app, only ${list(all)}. Add yours, or name one with --service NAME.`,
  );
}
