import { sum } from 'd3-array';
import type { KeyPath } from '../../../core/primitives/key-path.js';
import type { Command } from '../../../core/world/launcher.js';
import type { CommandUse, WorldNeeds } from '../../../core/world/spec.js';
import { sourceOfStep } from '../../../core/world/steps.js';
import { isAtDiskStep, rewindsOf } from '../../../engine/faults/plan.js';
import { faultType } from '../../../engine/faults/registry.js';
import { commandOf } from '../../../engine/launchers/command.js';
import { useOf } from '../../../engine/load/route.js';
import type { ProcessPlan } from './plan.js';

/** What a supervised worker and its faults need of a world, whatever the worker's work is. */
export function processNeeds({
  worker,
  supervisor: { stop, stopAtEnd },
  services,
  prepare,
  faults,
  invariants,
}: ProcessPlan): WorldNeeds {
  const ofFaults = faults.map(({ action }, index) => faultType(action.do).needs?.(action, ['faults', index], worker));
  const use = (path: KeyPath, command: Command | undefined): CommandUse[] =>
    command === undefined ? [] : [{ path, command }];
  const awaited = [
    worker.ready.log,
    ...services.map(({ ready }) => ready.log),
    ...faults.map(({ trigger }) => (trigger.on === 'log' ? trigger.text : undefined)),
  ];
  const ofRoutes = invariants.flatMap(({ name, source }) =>
    'route' in source ? useOf(source.route, ['invariants', name]) : [],
  );
  const ofTriggers = faults.flatMap(({ trigger }) => (trigger.on === 'step' ? sourceOfStep(trigger.label) : []));
  const rewinds = sum(faults, rewindsOf);
  const steps = [...new Set([...worker.steps, ...ofTriggers, ...(rewinds > 0 ? (['disk'] as const) : [])])];
  const isRelayed = (name: string): boolean =>
    steps.includes('services') ||
    faults.some(isAtDiskStep) ||
    faults.some(({ action, service }) => service === name && faultType(action.do).actsOnConnections);
  return {
    worker,
    steps,
    rewinds,
    relayed: services.flatMap(({ name }) => (isRelayed(name) ? name : [])),
    laterVersions: ofFaults.flatMap((needs) => needs?.laterVersions ?? []),
    workerPorts: 1,
    services,
    commands: [
      ...use(['worker'], commandOf(worker.program)),
      ...services.flatMap(({ name, program, ready }) => [
        ...use(['services', name], commandOf(program)),
        ...use(['services', name, 'ready'], ready.command),
      ]),
      ...use(['prepare'], prepare?.command),
      ...use(
        ['supervisor', 'stop', 'preStop'],
        stop.preStop && 'command' in stop.preStop ? stop.preStop.command : undefined,
      ),
      ...ofFaults.flatMap((needs) => needs?.commands ?? []),
      ...invariants.flatMap(({ name, source }) =>
        'command' in source ? use(['invariants', name], source.command) : [],
      ),
    ],
    finalStop: stopAtEnd ? stop : undefined,
    phases: [],
    requests: ofRoutes,
    auditPath: ofRoutes[0]?.path,
    awaitedTexts: [...new Set(awaited.filter((text) => text !== undefined))],
    statedIds: [],
  };
}
