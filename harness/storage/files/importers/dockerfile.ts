import { basename } from 'node:path';
import { displayPath, readTextFile } from '../text-file.js';
import { readContainerStart } from './shared/container-start.js';
import { readDockerfile } from './shared/dockerfile.js';
import type { ImportCandidate } from './shared/import-log.js';

export function dockerfileService(file: string): ImportCandidate {
  return {
    names: [basename(file)],
    read(log) {
      const stage = readDockerfile(readTextFile(file), displayPath(file));
      readContainerStart(stage, log);
      if (stage.keywords.includes('HEALTHCHECK'))
        log.ignore('HEALTHCHECK', 'outside Swarm, being unhealthy restarts nothing');
      log.notRead([...new Set(stage.keywords)].filter((keyword) => !READ.includes(keyword)));
    },
  };
}

const READ = ['CMD', 'ENTRYPOINT', 'SHELL', 'STOPSIGNAL', 'HEALTHCHECK', 'ARG'];
