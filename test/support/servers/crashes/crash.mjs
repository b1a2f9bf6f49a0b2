// Dies of an uncaught error with a cause, on its third request.
import { createServer } from 'node:http';

let requests = 0;
function chargeCard() {
  throw new TypeError('the card has no number', { cause: new Error(`no reply from ${process.env.BANK_TOKEN}`) });
}
createServer((_, response) => {
  if (++requests === 3) chargeCard();
  response.end('done');
}).listen(process.env.PORT);
