// Answers each request once the shell command in its argument has succeeded. The command finds the path in ID.
import { exec } from 'node:child_process';
import { createServer } from 'node:http';

createServer((request, response) =>
  exec(process.argv[2], { env: { ...process.env, ID: request.url.slice(1) } }, (error) =>
    response.writeHead(error ? 500 : 200).end(error?.message),
  ),
).listen(process.env.PORT, '127.0.0.1');
