import { randomBytes } from 'node:crypto';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { readReport } from '../../../fixtures/worker/behaviour.js';
import { describeProblem, type Problem } from '../../experiment/bad-input.js';
import type { ProcessExperiment } from '../../experiment/experiment.js';
import { problemAt } from '../../experiment/read.js';
import { type Ending, type HistoryEvent, roundMs, type Stage, type Survey } from '../../history/events.js';
import type { Journal } from '../../history/journal.js';
import type { HelperWorld, OpenWorld, Processes } from '../world.js';
import { SystemClock } from './clock.js';
import type { HttpTransport } from './http/transport.js';
import { KeeperLink } from './keeper/link.js';
import type { Notice } from './keeper/protocol.js';
import { commandLaunch, type Places, secretTexts, workerLaunch } from './launch.js';
import { freePort } from './ports.js';
import { checkPort, portTaken } from './preflight.js';

const HEARTBEAT_MS = 10;

/** What a shell exits with when it cannot find, or cannot execute, a command. */
const SHELL_FAILURES: Readonly<Record<number, string>> = { 126: 'is not executable', 127: 'was not found' };

export async function openRealWorld(experiment: ProcessExperiment, journal: Journal): Promise<OpenWorld & HelperWorld> {
  const { worker, services } = experiment;
  if (worker.port !== undefined) await checkPort(experiment, worker.port);
  // Asked for together, so that no two are the same.
  const [spare, ...others] = await Promise.all([freePort(), ...services.map(freePort)]);
  const id = randomBytes(8).toString('hex');
  const places: Places = {
    port: worker.port ?? spare,
    scratchDir: join(tmpdir(), `exitdrill-${id}`),
    servicePorts: Object.fromEntries(services.map(({ name }, index) => [name, others[index] ?? 0])),
  };
  const { port, scratchDir } = places;
  const keeper = new KeeperLink({
    mark: `EXITDRILL_RUN_${id}`,
    port,
    scratchDir,
    effects: worker.effects,
    listens: worker.listens,
    worker: workerLaunch(experiment, places),
    secrets: secretTexts(experiment),
  });
  try {
    const [transport] = await Promise.all([warmTransport(experiment, port), keeper.started]);
    return new RealWorld(experiment, journal, keeper, transport, places);
  } catch (error) {
    await keeper.close();
    throw error;
  }
}

/** undici is loaded here, while the keeper starts. The faster the load, the longer the warm-up. */
async function warmTransport({ load }: ProcessExperiment, port: number): Promise<HttpTransport> {
  const { HttpTransport, warmUp } = await import('./http/transport.js');
  const fast = load.find(({ requests, intervalMs }) => requests >= 1000 && intervalMs <= 1);
  await warmUp(fast?.request ?? { connections: 'fresh' }, fast ? 500 : 2);
  return new HttpTransport(port);
}

class RealWorld implements OpenWorld, HelperWorld {
  readonly clock = new SystemClock();
  readonly journal: Journal;
  readonly transport: HttpTransport;
  readonly processes: Processes;
  readonly helpers: HelperWorld['helpers'];
  readonly #experiment: ProcessExperiment;
  readonly #keeper: KeeperLink;
  readonly #port: number;
  #everListened = false;

  constructor(
    experiment: ProcessExperiment,
    journal: Journal,
    keeper: KeeperLink,
    transport: HttpTransport,
    places: Places,
  ) {
    this.journal = journal;
    this.transport = transport;
    this.#experiment = experiment;
    this.#keeper = keeper;
    this.#port = places.port;
    this.processes = {
      spawn: (generation, replica) => keeper.call('spawn', [generation, replica ?? null]),
      signal: (generation, signal, target, done) =>
        keeper.call('signal', [generation, signal, target], ({ atMs, pids }) =>
          done({ atMs: this.clock.fromMonotonic(atMs), pids }),
        ),
      measureRss: (generation, done) => keeper.call('measureRss', [generation], done),
      whenQuiet: (generation, done) => keeper.call('whenQuiet', [generation], done),
      run: (command, generation, done) =>
        keeper.call('run', [commandLaunch(experiment, command, places), generation], done),
    };
    this.helpers = {
      serve: ({ name, command }, listening, ended) => {
        const port = places.servicePorts[name] ?? 0;
        keeper.call('run', [commandLaunch(experiment, command, { ...places, port }), 0], (failure) =>
          ended(failure ?? 'its command ended with code 0, and must stay in the foreground'),
        );
        keeper.call('whenHelperListens', [port], listening);
      },
      ask: (command, done) => keeper.call('ask', [commandLaunch(experiment, command, places)], done),
    };
    this.#watchOwnLateness();
    keeper.onNotice = (notice) => this.#notice(notice);
    void keeper.ended.then((how) => this.#end({ reason: 'harness-error', detail: `the keeper process died (${how})` }));
  }

  look(done: (survey: Survey) => void): void {
    // Taken first: the kernel's view says nothing about a request that was written after it was read.
    const open = this.transport.openRequests();
    this.#keeper.call('survey', [], ({ processes, otherPorts, timeWait, stages: stageByPort }) => {
      const stages: Partial<Record<Stage, number[]>> = {};
      for (const { id, stage, clientPort } of open) {
        const known = stage ?? stageByPort[clientPort] ?? 'unknown';
        stages[known] ??= [];
        stages[known].push(id);
      }
      done({ processes, otherPorts, stages, idleConnections: this.transport.idleConnections, timeWait });
    });
  }

  async close(): Promise<void> {
    this.clock.close();
    this.transport.close();
    await this.#keeper.close();
  }

  #watchOwnLateness(): void {
    const dueMs = this.clock.nowMs() + HEARTBEAT_MS;
    this.clock.at(dueMs, () => {
      const atMs = this.clock.nowMs();
      if (atMs - dueMs > HEARTBEAT_MS) this.journal.record({ type: 'lagged', atMs, lateMs: roundMs(atMs - dueMs) });
      this.#watchOwnLateness();
    });
  }

  #notice(notice: Notice): void {
    switch (notice.kind) {
      case 'events':
        for (const event of notice.events) this.#record({ ...event, atMs: this.clock.fromMonotonic(event.atMs) });
        break;
      case 'host':
        this.transport.host = notice.host;
        this.#everListened = true;
        break;
      case 'port-taken':
        this.#refuse(portTaken(this.#experiment, this.#port));
        break;
      case 'spawn-failed':
        if (notice.code === 'ENOENT' || notice.code === 'EACCES')
          this.#refuseCommand(`could not be started (${notice.code})`);
        else this.#end({ reason: 'harness-error', detail: `the worker could not be spawned (${notice.code})` });
    }
  }

  #record(event: HistoryEvent): void {
    const failure = event.type === 'exited' && !this.#everListened ? SHELL_FAILURES[event.code ?? 0] : undefined;
    if (failure) this.#refuseCommand(failure);
    const fromFixture = event.type === 'logged' && 'fixture' in this.#experiment.worker.program;
    const report = fromFixture && readReport(event.line);
    this.journal.record(
      report ? { type: 'reported', atMs: event.atMs, generation: event.generation, ...report } : event,
    );
  }

  #refuseCommand(cause: string): void {
    const message = `the command, or a program that it runs, ${cause}. Check its spelling, its #! line and PATH.`;
    this.#refuse(problemAt(this.#experiment, ['worker', 'command'], message));
  }

  #refuse(problem: Problem): void {
    this.#end({ reason: 'bad-input', detail: describeProblem(problem) });
  }

  #end(ending: Ending): void {
    this.journal.record({ type: 'ended', atMs: this.clock.nowMs(), ...ending });
  }
}
