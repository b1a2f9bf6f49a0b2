// /to?LOCATION redirects there, /hops/N does so N times, and /slow does so after 300 ms each. ORIGIN stands for the request's own.
import { createServer as createHttp1 } from 'node:http';
import { createServer as createHttp2 } from 'node:http2';

const createServer = process.argv[2] === 'h2c' ? createHttp2 : createHttp1;
createServer((request, response) => {
  const host = request.headers.host ?? request.headers[':authority'];
  const redirect = (location, status = 302) => response.writeHead(status, location ? { location } : {}).end();
  const [, route, rest = ''] = /^\/(\w*)[/?]?(.*)$/.exec(request.url);
  if (route === 'to')
    redirect(rest.replace('ORIGIN', `http://127.0.0.1:${process.env.PORT}`).replace('PORT', process.env.PORT));
  else if (route === 'hops' && rest > 0) redirect(`${rest - 1}`, 308);
  else if (route === 'slow' && rest > 0) setTimeout(redirect, 300, `${rest - 1}`);
  else if (route === 'choices') redirect('/broken', 300);
  else if (route === 'named') response.writeHead(host === 'shop.test' ? 200 : 421).end();
  else response.writeHead(route === 'broken' ? 503 : 200).end();
}).listen(process.env.PORT, '127.0.0.1');
