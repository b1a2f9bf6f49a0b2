import { mkdirSync, rmSync } from 'node:fs';
import { setTimeout as sleep } from 'node:timers/promises';
import type { Signal, Target } from '../../../experiment/vocabulary.js';
import type { HistoryEvent } from '../../../history/events.js';
import type { Answer, Delivery } from '../../world.js';
import { monotonicMs } from '../clock.js';
import { masker } from '../masking.js';
import { Family, HELPER_GENERATION, type Member, type Owner, signalEach } from '../system/family.js';
import { processTable } from '../system/process-table.js';
import { EffectsFile } from './effects.js';
import { type Ended, effectsFileOf, failureOf, type Launcher, launcher } from './launcher.js';
import { awaitListener, sight } from './listener.js';
import type { HelperRole, KeeperCalls, KeeperSetup, Launch, Sighting, Tell } from './protocol.js';
import { Watch } from './watch.js';

const QUIET_POLL_MS = 4;
/** A worker that is always busy is never quiet, and is not dying either. */
const QUIET_PATIENCE_MS = 300;

const LONGEST_ANSWER = 16 * 2 ** 20;

/** The supervisor's hands: it spawns, signals and samples as it is told, and decides nothing. */
export class Keeper implements KeeperCalls {
  readonly #setup: KeeperSetup;
  readonly #tell: Tell;
  readonly #family: Family;
  readonly #watch: Watch;
  readonly #launch: Launcher;
  readonly #effects: EffectsFile | undefined;
  /** The main process of each generation whose exit has not been told yet. */
  readonly #mainPids = new Map<number, number>();
  readonly #ports = new Map<number, number>();
  /** The processes that were last seen to hold each running generation's port. */
  readonly #holders = new Map<number, Set<number>>();
  /** Generations whose whole tree has had SIGKILL. */
  readonly #killed = new Set<number>();
  #helpersStarted = 0;

  constructor(setup: KeeperSetup, tell: Tell) {
    this.#setup = setup;
    this.#tell = tell;
    this.#family = new Family(setup.mark);
    this.#watch = new Watch(this.#family, tell, (change, member) => this.#tellChange(change, member));
    const mask = masker(setup.secrets);
    this.#launch = launcher(setup, this.#family, mask, tell);
    mkdirSync(setup.scratchDir, { mode: 0o700 });
    if (!setup.effects) return;
    this.#effects = new EffectsFile(effectsFileOf(setup), mask, tell);
  }

  spawn(generation: number, { launch, replica, port }: Parameters<KeeperCalls['spawn']>[1]): void {
    this.#ports.set(generation, port);
    this.#watch.begin();
    const atMs = monotonicMs();
    const { pid, ended } = this.#launch(
      { ...launch, env: { ...launch.env, EXITDRILL_REPLICA: `${replica}` } },
      generation,
    );
    if (pid !== undefined) {
      this.#mainPids.set(generation, pid);
      this.#record({ type: 'spawned', atMs, generation, pid, replica: replica > 1 ? replica : undefined });
      if (this.#setup.listens) void this.#tellWhenListening(generation);
    }
    void ended.then((end) =>
      typeof end === 'string' ? this.#tell({ kind: 'spawn-failed', code: end }) : this.#tellExit(generation, end),
    );
  }

  signal(generation: number, signal: Signal, target: Target): Delivery {
    const members = this.#aimAt(generation, target);
    if (signal === 'SIGKILL' && target === 'tree') this.#killed.add(generation);
    return { atMs: monotonicMs(), pids: signalEach(members, signal) };
  }

  measureRss(generation: number, of: 'main' | 'tree'): number | null {
    const members = this.#aimAt(generation, of);
    const rssKiB = members.reduce((sum, { pid }) => sum + processTable.rssKiB(pid), 0);
    return rssKiB > 0 ? Math.round(rssKiB / 102.4) / 10 : null;
  }

  survey(ports: readonly number[]): Sighting {
    this.#effects?.catchUp();
    const members = this.#watch.look().filter(({ generation }) => ports.includes(this.#portOf(generation)));
    return sight(members, ports);
  }

  async whenQuiet(generation: number): Promise<void> {
    const giveUpMs = monotonicMs() + QUIET_PATIENCE_MS;
    // Twice in a row, because an exiting process sleeps for an instant while it joins its threads.
    for (let idle = 0; idle < 2 && this.#mainPids.has(generation) && monotonicMs() < giveUpMs; ) {
      const members = this.#family.members(generation);
      const mainLives = members.some(({ pid }) => pid === this.#mainPids.get(generation));
      idle = mainLives && members.every(({ pid }) => processTable.isIdle(pid)) ? idle + 1 : 0;
      await sleep(QUIET_POLL_MS);
    }
  }

  async run(launch: Launch, generation: number, role: HelperRole): Promise<string | null> {
    const env = { ...launch.env, EXITDRILL_PID: String(this.#mainPids.get(generation) ?? '') };
    return this.#runHelper({ ...launch, env }, role);
  }

  async ask(launch: Launch, role: HelperRole): Promise<Answer> {
    let output = '';
    const keep = (text: string): void => {
      if (output.length <= LONGEST_ANSWER) output += text;
    };
    const failure = await this.#runHelper(launch, role, keep);
    if (failure === null && output.length <= LONGEST_ANSWER) return { output };
    return { failure: failure ?? `its command printed more than ${LONGEST_ANSWER / 2 ** 20} MiB` };
  }

  async whenHelperListens(port: number): Promise<void> {
    while ((await awaitListener(this.#family, port, HELPER_GENERATION, () => true)) === 'stranger');
  }

  async close(): Promise<void> {
    this.#watch.close();
    await this.#family.killAll();
    this.#effects?.close();
    rmSync(this.#setup.scratchDir, { recursive: true, force: true });
  }

  async #runHelper(launch: Launch, role: HelperRole, onOutput?: (text: string) => void): Promise<string | null> {
    const helper = ++this.#helpersStarted;
    const owner: Owner = -helper;
    this.#watch.begin();
    const end = await this.#launch(launch, owner, { service: 'service' in role ? role.service : undefined, onOutput })
      .ended;
    const survivors = this.#family.members(owner).map(({ pid, name, generation }) => ({ pid, name, generation }));
    if ('key' in role && survivors.length > 0) {
      this.#record({ type: 'helper-exited', atMs: monotonicMs(), helper, key: role.key, survivors });
      this.#watch.awaitGone(owner);
    }
    return failureOf(end);
  }

  /** A helper has none. */
  #portOf(generation: number): number {
    return this.#ports.get(generation) ?? 0;
  }

  #aimAt(generation: number, target: Target): Member[] {
    const members = this.#family.members(generation);
    const main = members.filter(({ pid }) => pid === this.#mainPids.get(generation));
    if (target === 'children') return members.filter((member) => !main.includes(member));
    if (target !== 'listener') return target === 'tree' ? members : main;
    const { processes } = sight(members, [this.#portOf(generation)]);
    if (processes.every(({ listening }) => listening === undefined)) return main;
    return members.filter((_, index) => processes[index]?.listening);
  }

  async #tellWhenListening(generation: number): Promise<void> {
    const isRunning = (): boolean => this.#mainPids.has(generation);
    const port = this.#portOf(generation);
    const listener = await awaitListener(this.#family, port, generation, isRunning);
    if (listener === 'stranger') {
      this.#tell({ kind: 'port-taken', port });
    } else if (listener && isRunning()) {
      this.#holders.set(generation, new Set(listener.pids));
      this.#tell({ kind: 'host', port, host: listener.host });
      this.#record({ type: 'listening', atMs: listener.atMs, generation });
    }
  }

  /** Of the descendants of a running generation. If the port goes with one, its successor is waited for. */
  #tellChange(type: 'child-started' | 'child-ended', { pid, name, generation }: Member): void {
    if ((this.#mainPids.get(generation) ?? pid) === pid) return;
    const holders = this.#holders.get(generation);
    const listening = type === 'child-ended' && holders?.delete(pid) && holders.size === 0;
    this.#record({ type, atMs: monotonicMs(), generation, pid, name, listening: listening || undefined });
    if (listening) void this.#tellWhenListening(generation);
  }

  async #tellExit(generation: number, { atMs, code, signal }: Ended): Promise<void> {
    // Those that were killed with it are no survivors, and must let go of the port before a successor wants it.
    if (this.#killed.delete(generation)) await this.#family.killAll(generation);
    const left = this.#family.members(generation);
    const survivors = left.length > 0 ? sight(left, [this.#portOf(generation)]).processes : undefined;
    this.#mainPids.delete(generation);
    this.#holders.delete(generation);
    this.#record({ type: 'exited', atMs, generation, code, signal, survivors });
    if (survivors) this.#watch.awaitGone(generation);
  }

  #record(event: HistoryEvent): void {
    this.#tell({ kind: 'events', events: [event] });
  }
}
