import { spawnSync } from 'node:child_process';
import { ENGINES, type Engine, type ImagePlan } from '../../core/world/launcher.js';

export const ENGINE_TIMEOUT_MS = 30_000;
/** One command asks about the same image many times, and a test suite may rebuild it between two commands. */
const REMEMBERED_MS = 10_000;

export type ImageLookup =
  /** `whyUnfit`: the engine cannot give a container this machine's network. */
  | { readonly engine: Engine; readonly stopSignal: string | undefined; readonly whyUnfit?: string }
  /** `running` lists the engines that answered, and `said` is the last complaint. */
  | { readonly engine?: undefined; readonly running: readonly Engine[]; readonly said: string };

const remembered = new Map<string, { readonly atMs: number; readonly lookup: ImageLookup }>();

/** Finds the first engine that has the image. Nothing is pulled. */
export function findImage({ name, engine }: Pick<ImagePlan, 'name' | 'engine'>): ImageLookup {
  const key = `${engine} ${name}`;
  const known = remembered.get(key);
  if (known && performance.now() - known.atMs < REMEMBERED_MS) return known.lookup;
  const lookup = lookUp(name, engine ? [engine] : ENGINES);
  if (lookup.engine) remembered.set(key, { atMs: performance.now(), lookup });
  return lookup;
}

/** Without execa, which would be loaded by every command that reads an experiment. */
function ask(engine: Engine, args: readonly string[]): { failed: boolean; stdout: string; stderr: string } {
  const { error, status, stdout, stderr } = spawnSync(engine, args, { encoding: 'utf8', timeout: ENGINE_TIMEOUT_MS });
  return { failed: error !== undefined || status !== 0, stdout: stdout ?? '', stderr: stderr?.trimEnd() ?? '' };
}

function lookUp(name: string, engines: readonly Engine[]): ImageLookup {
  for (const engine of engines) {
    const { failed, stdout } = ask(engine, ['image', 'inspect', '--format', '{{json .Config}}', name]);
    if (failed) continue;
    const whyUnfit = engine === 'docker' ? whyDockerIsUnfit() : undefined;
    return { engine, stopSignal: JSON.parse(stdout)?.StopSignal || undefined, whyUnfit };
  }
  const answers = engines.map((engine) => ask(engine, ['ps', '--quiet']));
  const complaint = answers.findLast(({ stderr }) => stderr)?.stderr ?? '';
  return {
    running: engines.filter((_, index) => !answers[index]?.failed),
    said: complaint.trim().split('\n').at(-1) ?? '',
  };
}

/** Before 29.5, the "host" network of rootless Docker is RootlessKit's. */
function whyDockerIsUnfit(): string | undefined {
  if (!ask('docker', ['info', '--format', '{{json .SecurityOptions}}']).stdout.includes('name=rootless'))
    return undefined;
  // Podman may answer the docker command, with a "Podman Engine" that does share the network.
  const format = '{{range .Server.Components}}{{println .Name .Version}}{{end}}';
  const [version, major, minor] =
    /(?<=^Engine )(\d+)\.(\d+)\S*/m.exec(ask('docker', ['version', '--format', format]).stdout) ?? [];
  const isOld = Number(major) < 29 || (Number(major) === 29 && Number(minor) < 5);
  return isOld ? `rootless Docker ${version} keeps its containers off this machine's network` : undefined;
}
