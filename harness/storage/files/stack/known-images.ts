/** What the name of a well-known image says of its service. */

import type { PresetName } from '../../../engine/services/presets/index.js';

/** `postgres` of `docker.io/library/postgres:16@sha256:…`. */
const shortName = (image: string): string =>
  image
    .replace(/@.*|:[^/]*$/g, '')
    .split('/')
    .at(-1) ?? '';

const PRESET_OF = new Map<string, PresetName>([
  ['postgres', 'postgres'],
  ['postgresql', 'postgres'],
  ['redis', 'redis'],
]);

/** Stores and brokers, with the ports on which they listen. */
const STORES: readonly (readonly [RegExp, number])[] = [
  [/^(postgres(ql)?|postgis|pgvector|timescaledb(-ha)?)$/, 5432],
  [/^(redis|redis-stack(-server)?|valkey|keydb|dragonfly)$/, 6379],
  [/^(mysql(-server)?|mariadb|percona(-server)?)$/, 3306],
  [/^mongo(db)?$/, 27_017],
  [/^rabbitmq$/, 5672],
  [/^memcached$/, 11_211],
  [/^(elasticsearch|opensearch)$/, 9200],
  [/^(cp-)?kafka$/, 9092],
  [/^(cp-)?zookeeper$/, 2181],
  [/^nats$/, 4222],
  [/^minio$/, 9000],
];

/** Proxies, consoles and monitors, which stand beside an app. */
const TOOL =
  /^(nginx(-\w+)?|traefik|caddy|haproxy|envoy|adminer|pgadmin4?|pgweb|pgbouncer|phpmyadmin|mongo-express|redis-?(commander|insight)|mailhog|mailpit|maildev|prometheus|grafana|kibana|localstack|.*exporter)$/;

export const presetOfImage = (image: string): PresetName | undefined => PRESET_OF.get(shortName(image));

export const storePortOf = (image: string): number | undefined =>
  STORES.find(([name]) => name.test(shortName(image)))?.[1];

export const isTool = (image: string): boolean => TOOL.test(shortName(image));
