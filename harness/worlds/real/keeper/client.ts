import { type ChildProcess, spawn } from 'node:child_process';
import { rm } from 'node:fs/promises';
import { removeAbandonedContainers } from '../../os/container-engine.js';
import { withLimitMarker } from '../../os/limit-marker.js';
import { packageFile } from '../../os/package-files.js';
import { ProcessTree, type TrackedProcess } from '../../os/process-tree.js';
import type { FromKeeper, KeeperCalls, KeeperEvent, KeeperSetup, ToKeeper } from './messages.js';
import { cleanUpServices } from './service-folders.js';

/** A keeper that has not cleaned up by then is stuck or frozen, and the harness takes over. */
const CLOSE_TIMEOUT_MS = 6000;

type Reply<Method extends keyof KeeperCalls> = Awaited<ReturnType<KeeperCalls[Method]>>;

/** The harness's end of the keeper. If either of the two dies, the other kills everything that was started. */
export class KeeperClient {
  /** Resolves when the keeper can take calls. */
  readonly started: Promise<void>;
  /** Resolves, with how it ended, when the keeper has gone. */
  readonly ended: Promise<string>;
  onEvent: (event: KeeperEvent) => void = () => {};
  /** Wraps the handling of each event and reply from the keeper. */
  guarded = (action: () => void): (() => void) => action;
  readonly #child: ChildProcess;
  readonly #setup: KeeperSetup;
  readonly #replies = new Map<number, (value: never) => void>();
  #tracked: readonly TrackedProcess[] = [];
  #failure: string | undefined;
  #nextId = 1;

  constructor(setup: KeeperSetup) {
    this.#setup = setup;
    const [file = '', ...args] = withLimitMarker(setup.envMarker, [
      process.execPath,
      packageFile('dist/bin/keeper.js'),
    ]);
    // These are meant for the worker, which gets them from `setup`. Reading the certificates doubles Node's start.
    const env = { ...process.env, NODE_OPTIONS: undefined, NODE_EXTRA_CA_CERTS: undefined };
    this.#child = spawn(file, args, { env, detached: true, stdio: ['ignore', 'ignore', 'inherit', 'ipc'] });
    this.ended = new Promise((resolve) => {
      this.#child.on('error', (error) => resolve(error.message));
      this.#child.on('exit', (code, signal) => resolve(this.#failure ?? signal ?? `code ${code}`));
    });
    this.started = new Promise((resolve, reject) => {
      this.#replies.set(0, resolve);
      void this.ended.then((how) =>
        reject(
          Object.assign(new Error(`the process that starts and signals the worker could not start (${how})`), {
            syscall: 'fork',
          }),
        ),
      );
    });
    this.#child.on('message', (message: FromKeeper) => this.guarded(() => this.#receive(message))());
    this.#send({ kind: 'setup', setup });
  }

  call<Method extends keyof KeeperCalls>(
    method: Method,
    parameters: Parameters<KeeperCalls[Method]>,
    done: (reply: Reply<Method>) => void = () => {},
  ): void {
    const id = this.#nextId++;
    this.#replies.set(id, done);
    this.#send({ kind: 'call', id, method, parameters });
  }

  async close(): Promise<void> {
    this.#replies.clear();
    if (this.#child.connected) this.#child.disconnect();
    const killTimer = setTimeout(() => this.#child.kill('SIGKILL'), CLOSE_TIMEOUT_MS);
    await this.ended;
    clearTimeout(killTimer);
    if (this.#child.exitCode === 0) return;
    const { envMarker, scratchDir, engines, env } = this.#setup;
    await new ProcessTree(envMarker, this.#tracked).killAll();
    await cleanUpServices(this.#setup);
    for (const engine of engines) await removeAbandonedContainers(engine, envMarker, env);
    // The run's verdict is worth more than a folder that another user's files keep in place.
    await rm(scratchDir, { recursive: true, force: true }).catch(({ message }: Error) =>
      process.emitWarning(`The scratch folder ${scratchDir} could not be removed (${message}). Remove it as root.`),
    );
  }

  #send(message: ToKeeper): void {
    // A failed send means that the keeper has died, which `ended` reports.
    if (this.#child.connected) this.#child.send(message, () => {});
  }

  #receive(message: FromKeeper): void {
    if (message.kind === 'reply') {
      this.#replies.get(message.id)?.(message.value as never);
      this.#replies.delete(message.id);
    } else if (message.kind === 'failed') {
      this.#failure ??= message.why;
    } else if (message.kind === 'tree') {
      this.#tracked = message.members;
    } else {
      this.onEvent(message);
    }
  }
}
