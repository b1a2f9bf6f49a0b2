/** Programs that we did not write, each as its own docs start it, but on loopback and with no call to the outside. */

import { packageFile } from '../../harness/worlds/os/package-files.js';

export interface Program {
  readonly name: string;
  /** With its version and language. */
  readonly title: string;
  /** Written to an empty folder, in which the program then runs. */
  readonly files?: Readonly<Record<string, string>>;
  /** A shell command, run once in that folder. */
  readonly setUp?: string;
  /** `{folder}` is that folder, and `{installed}` the one that bench/field/install fills. */
  readonly command: string;
  /** Only what `check` cannot do without. */
  readonly options?: readonly string[];
  /** The errors of a default `check`, each confirmed without exitdrill. Any other is a false one. */
  readonly errors: readonly string[];
  /** Confirmed too, but they show only if a request falls into a short window. */
  readonly errorsAtTimes?: readonly string[];
  readonly stores?: Stores;
}

/** How the program takes a write and lists it again. */
export interface Stores {
  readonly write: object;
  readonly audit: object;
  /** The confirmed errors that a kill may show, by where it falls. */
  readonly errorsAtTimes?: readonly string[];
}

export const INSTALLED = packageFile('.tools/field');

const GITEA_USER = { Authorization: `Basic ${btoa('drill:not-a-secret')}` };
const OPEN_BUCKET = {
  Version: '2012-10-17',
  Statement: [
    { Effect: 'Allow', Principal: '*', Action: 's3:*', Resource: ['arn:aws:s3:::files', 'arn:aws:s3:::files/*'] },
  ],
};

export const PROGRAMS: readonly Program[] = [
  {
    name: 'json-server',
    title: 'json-server 0.17.4 (Node)',
    files: { 'db.json': '{ "posts": [] }' },
    command: 'json-server --host 127.0.0.1 --port {port} db.json',
    errors: ['in-flight-lost'],
    stores: {
      write: { method: 'POST', path: '/posts', json: { title: '{id}' } },
      audit: { http: '/posts' },
      // It answers before its file is written.
      errorsAtTimes: ['confirmed-write-lost'],
    },
  },
  {
    name: 'verdaccio',
    title: 'Verdaccio 6.5.2 (Node)',
    files: {
      'config.yaml': `storage: ./storage
auth: { htpasswd: { file: ./htpasswd } }
packages: { '**': { access: $all, publish: $all } }`,
    },
    command: 'verdaccio --config config.yaml --listen 127.0.0.1:{port}',
    errors: ['in-flight-lost'],
    stores: {
      write: {
        method: 'PUT',
        path: '/p{id}',
        body: JSON.stringify({
          name: 'p{id}',
          'dist-tags': { latest: '1.0.0' },
          versions: { '1.0.0': { name: 'p{id}', version: '1.0.0', dist: { tarball: 'http://localhost/p-1.0.0.tgz' } } },
          _attachments: { 'p-1.0.0.tgz': { data: 'AAAA', length: 3 } },
        }),
        headers: { 'Content-Type': 'application/json' },
      },
      audit: { command: 'cat storage/.verdaccio-db.json' },
    },
  },
  {
    name: 'node-red',
    title: 'Node-RED 4.1.18 (Node)',
    command:
      'node-red --userDir data --no-telemetry --define uiHost=127.0.0.1 --define externalModules.palette.allowInstall=false',
    errors: ['in-flight-lost'],
    stores: {
      write: { method: 'POST', path: '/flow', json: { label: '{id}', nodes: [] } },
      audit: { http: '/flows' },
    },
  },
  {
    name: 'datasette',
    title: 'Datasette 0.65.2 (Python)',
    files: {
      'metadata.yml':
        'databases: { notes: { queries: { add: { sql: "insert into notes values (:text)", write: true } } } }',
    },
    setUp: `python -c "import sqlite3; sqlite3.connect('notes.db').execute('create table notes (text)')"`,
    command: 'datasette notes.db --metadata metadata.yml --port {port}',
    errors: [],
    stores: {
      write: { method: 'POST', path: '/notes/add.json', json: { text: '{id}' }, okStatus: 302 },
      audit: { http: '/notes/notes.csv?_stream=on' },
    },
  },
  {
    name: 'django',
    title: 'Django 5.2.9 on gunicorn 23 (Python)',
    setUp: 'django-admin startproject shop .',
    command: 'gunicorn --bind 127.0.0.1:{port} shop.wsgi',
    errors: [],
  },
  {
    name: 'sinatra',
    title: 'Sinatra 3.0 on Puma 5.6 (Ruby)',
    files: { 'app.rb': "require 'sinatra'\nget('/') { 'Hello' }\n" },
    command: 'ruby app.rb -o 127.0.0.1',
    errors: [],
  },
  {
    name: 'caddy',
    title: 'Caddy 2.11.2 (Go)',
    files: { 'index.html': 'Hello' },
    command: 'caddy file-server --listen 127.0.0.1:{port}',
    errors: [],
  },
  {
    name: 'traefik',
    title: 'Traefik 3.7.1 (Go)',
    command: 'traefik --entrypoints.traefik.address=127.0.0.1:{port} --api.insecure --global.checknewversion=false',
    errors: [],
    // Its routes come a moment after its port. A connection that it accepts as it stops is never served, and holds it up for 10 s.
    errorsAtTimes: ['ready-too-early', 'in-flight-lost', 'grace-too-short'],
  },
  {
    name: 'etcd',
    title: 'etcd 3.4.16 (Go)',
    command:
      'etcd --enable-v2 --listen-client-urls http://127.0.0.1:{port} --advertise-client-urls http://127.0.0.1:{port} --listen-peer-urls http://127.0.0.1:0',
    options: ['--path', '/version'],
    errors: ['in-flight-lost'],
    stores: { write: { method: 'PUT', path: '/v2/keys/{id}?value=1' }, audit: { http: '/v2/keys' } },
  },
  {
    name: 'prometheus',
    title: 'Prometheus 2.34.0 (Go)',
    files: { 'prometheus.yml': '' },
    command: 'prometheus --web.listen-address 127.0.0.1:{port}',
    errors: ['in-flight-lost'],
  },
  {
    name: 'gitea',
    title: 'Gitea 1.25.5 (Go)',
    files: {
      'custom/conf/app.ini': `I_AM_BEING_UNSAFE_RUNNING_AS_ROOT = true
[server]
HTTP_ADDR = 127.0.0.1
DISABLE_SSH = true
[database]
DB_TYPE = sqlite3
[security]
INSTALL_LOCK = true
[cron.update_checker]
ENABLED = false`,
    },
    setUp:
      'gitea migrate -w "$PWD" && gitea admin user create -w "$PWD" --username drill --password not-a-secret --email drill@example.com --must-change-password=false',
    command: 'gitea web --work-path {folder} --port {port}',
    errors: ['in-flight-lost', 'alive-but-not-serving'],
    stores: {
      write: {
        method: 'POST',
        path: '/api/v1/orgs',
        json: { username: '{id}' },
        headers: GITEA_USER,
      },
      audit: { command: `sqlite3 data/gitea.db 'select name from user'` },
    },
  },
  {
    name: 'minio',
    title: 'MinIO 2025-01-20 (Go)',
    files: { 'policy.json': JSON.stringify(OPEN_BUCKET) },
    // Only a running server can make a bucket that takes unsigned requests.
    setUp: `port=$(python -c "import socket; print(socket.create_server(('127.0.0.1', 0)).getsockname()[1])")
      MINIO_UPDATE=off MINIO_BROWSER=off minio server --address 127.0.0.1:$port data >/dev/null 2>&1 &
      trap 'kill $!; wait' EXIT
      put() { curl -sf --retry 20 --retry-delay 1 --retry-all-errors -X PUT -u minioadmin:minioadmin \\
        --aws-sigv4 aws:amz:us-east-1:s3 -H 'x-amz-content-sha256: UNSIGNED-PAYLOAD' "$@"; }
      put http://127.0.0.1:$port/files && put --data-binary @policy.json "http://127.0.0.1:$port/files?policy="`,
    command: 'env MINIO_UPDATE=off MINIO_BROWSER=off minio server --address 127.0.0.1:{port} data',
    options: ['--path', '/minio/health/live'],
    errors: ['in-flight-lost'],
    stores: { write: { method: 'PUT', path: '/files/{id}', body: 'text' }, audit: { http: '/files' } },
  },
  {
    name: 'wiremock',
    title: 'WireMock 3.13.2 (Java)',
    setUp: 'mkdir mappings',
    command:
      'java -jar {installed}/npm/node_modules/wiremock/build/wiremock-standalone-3.13.2.jar --bind-address 127.0.0.1 --port {port}',
    options: ['--path', '/__admin/health'],
    errors: ['in-flight-lost'],
    stores: {
      write: {
        method: 'POST',
        path: '/__admin/mappings',
        json: { persistent: true, request: { url: '/{id}' }, response: { status: 204 } },
      },
      audit: { http: '/__admin/mappings' },
    },
  },
  {
    name: 'tomcat',
    title: 'Tomcat 10.1 (Java)',
    setUp: `tomcat10-instance-create base && mkdir base/webapps/ROOT && echo Hello > base/webapps/ROOT/index.html &&
      sed -i 's/port="8080"/address="127.0.0.1" port="\${port}"/; s/port="8005"/port="-1"/' base/conf/server.xml`,
    command: 'env CATALINA_BASE={folder}/base CATALINA_OPTS=-Dport={port} /usr/share/tomcat10/bin/catalina.sh run',
    errors: ['alive-but-not-serving'],
    // It removes its applications while its threads still hold requests.
    errorsAtTimes: ['errors-while-draining'],
  },
];
