import { realpathSync } from 'node:fs';
import { resolve } from 'node:path';
import type { Journal } from '../../core/history/journal.js';
import { recordNow } from '../../core/world/record-now.js';
import type { WorldSpec } from '../../core/world/spec.js';
import type { StartHost, World } from '../../core/world/world.js';
import { imageOf } from '../../engine/launchers/image.js';
import { dataFolderOf } from './data-folder.js';
import { watchFolder } from './data-watcher.js';
import type { KeeperClient } from './keeper/client.js';
import type { Endpoints } from './launch.js';

type Surroundings = Pick<World, 'clock' | 'masks'> & { readonly journal: Journal };

export class RealStartHost implements StartHost {
  readonly #spec: WorldSpec;
  readonly #world: Surroundings;
  readonly #keeper: KeeperClient;
  readonly #endpoints: Endpoints;
  readonly #beganEpochMs = Date.now();
  readonly #watches: (() => void)[] = [];

  constructor(spec: WorldSpec, world: Surroundings, keeper: KeeperClient, endpoints: Endpoints) {
    [this.#spec, this.#world, this.#keeper, this.#endpoints] = [spec, world, keeper, endpoints];
  }

  holdPort(done: () => void): void {
    this.#keeper.call('holdPort', [this.#endpoints.port], done);
  }

  releasePort(): void {
    this.#keeper.call('releasePort', []);
  }

  watchData(): () => void {
    const { journal, masks } = this.#world;
    const { scratchDir, kept, original } = dataFolderOf(this.#spec, this.#endpoints.scratchDir);
    const changed = journal.guarded((label: string) =>
      recordNow(this.#world, 'data-changed', { label: masks.text(label) }),
    );
    this.#watches.push(...(original ? [scratchDir, kept] : [scratchDir]).map((root) => watchFolder(root, changed)));
    return () => this.close();
  }

  surveyState(done: Parameters<StartHost['surveyState']>[0]): void {
    const { dir, worker } = this.#spec;
    const { scratchDir, servicePorts, relayPorts } = this.#endpoints;
    const own = {
      // A container's files go with it.
      cwd: imageOf(worker.program) ? undefined : realpathSync(resolve(dir, worker.cwd)),
      folders: [realpathSync(scratchDir), dataFolderOf(this.#spec, scratchDir).original ?? []].flat(),
      ports: [...Object.values(servicePorts), ...Object.values(relayPorts ?? {})],
      sinceEpochMs: this.#beganEpochMs,
    };
    this.#keeper.call('surveyState', [own], ({ files, ports, folders }) =>
      done({ files: files.map(this.#world.masks.text), ports, folders: folders?.map(this.#world.masks.text) }),
    );
  }

  close(): void {
    for (const stop of this.#watches.splice(0)) stop();
  }
}
