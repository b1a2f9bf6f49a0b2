/** The server of the speed benchmarks: nginx on one core, with whatever loads it on the other. */
import { writeFileSync } from 'node:fs';
import { availableParallelism } from 'node:os';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { execa } from 'execa';
import { freePort, hostAccepting } from '../harness/worlds/os/ports.js';
import { hasAll } from './benchmark.js';

export const ON_CLIENT_CORE = ['taskset', '--cpu-list', '0'];
const ON_SERVER_CORE = ['taskset', '--cpu-list', '1'];

export function canPin(): boolean {
  if (availableParallelism() < 2) console.log('  Skipped: it needs two cores.');
  return availableParallelism() >= 2 && hasAll('nginx', 'taskset');
}

export interface NginxOptions {
  /** The log format `id` has only the query's `id`. */
  readonly accessLog?: string;
  readonly protocol?: 'h2';
}

async function configure(
  dir: string,
  { accessLog = 'off', protocol }: NginxOptions,
): Promise<{ readonly port: number; readonly command: string[] }> {
  const port = await freePort();
  if (protocol)
    await execa({
      cwd: dir,
    })`openssl req -x509 -newkey rsa:2048 -nodes -subj /CN=localhost -keyout key.pem -out cert.pem`;
  const tls = protocol ? 'ssl http2; ssl_certificate cert.pem; ssl_certificate_key key.pem' : '';
  const tempPaths = ['client_body', 'proxy', 'fastcgi', 'uwsgi', 'scgi'].map((kind) => `${kind}_temp_path .;`);
  writeFileSync(
    join(dir, 'nginx.conf'),
    `daemon off; master_process off; pid nginx.pid;
     events { worker_connections 16384; }
     http {
       log_format id $arg_id; access_log ${accessLog}; keepalive_requests 1000000000; ${tempPaths.join(' ')}
       server { listen 127.0.0.1:${port} backlog=4096 ${tls}; return 200 ok; }
     }`,
  );
  return { port, command: [...ON_SERVER_CORE, 'nginx', '-e', 'stderr', '-p', dir, '-c', 'nginx.conf'] };
}

/** Writes an experiment whose worker is that nginx, and gives its file. */
export async function nginxExperiment(dir: string, settings: object, options: NginxOptions = {}): Promise<string> {
  const file = join(dir, 'nginx.yaml');
  writeFileSync(
    file,
    JSON.stringify({ worker: { ...(await configure(dir, options)), protocol: options.protocol }, ...settings }),
  );
  return file;
}

/** For the peers, which do not start their own server. */
export async function withNginx<Result>(
  dir: string,
  work: (url: string) => Promise<Result>,
  options: NginxOptions = {},
): Promise<Result> {
  const { port, command } = await configure(dir, options);
  const nginx = execa({ reject: false })`${command}`;
  try {
    while (!(await hostAccepting(port))) {
      if (nginx.exitCode !== null) throw new Error(`nginx did not start: ${(await nginx).stderr}`);
      await sleep(20);
    }
    return await work(`${options.protocol ? 'https' : 'http'}://127.0.0.1:${port}/`);
  } finally {
    nginx.kill();
    await nginx;
  }
}
