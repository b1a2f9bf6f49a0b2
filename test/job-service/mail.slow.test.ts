import { text } from 'node:stream/consumers';
import t from 'tap';
import { mailServer, scriptedMailServer, serviceFolder, until } from '../support/job-service.js';

/** A service with these sample customers, whose mail server has these handlers. */
const mailingThrough = async (t, customers, handlers) =>
  serviceFolder(t).start('--sample', `${customers}`, '--smtp', await mailServer(t, handlers));

const stops = (service) => service.reaches(1, ({ state }) => state !== 'running' && state !== 'queued');
const resume = (service) => service.call('POST', '/jobs/1/resume', {}).then(() => stops(service));

t.test('a temporary refusal waits for a resume, and one mailbox cannot block the rest', async (t) => {
  const replies = [250, 451, 250, 451, 451, 250];
  const accepted = [];
  const service = await mailingThrough(t, 4, {
    onRcptTo({ address }, _, done) {
      const responseCode = replies.shift();
      if (responseCode === 250) accepted.push(address);
      done(responseCode === 250 ? undefined : Object.assign(new Error('Try later'), { responseCode }));
    },
  });
  await service.submit('mail');
  for (const progress of [1, 2]) {
    t.match(await service.reaches(1, ({ state }) => state === 'failed'), { progress, error: /put off .*Try later/ });
    await service.call('POST', '/jobs/1/resume', {});
  }
  t.match(await service.reaches(1, ({ state }) => state === 'done'), { leftUndone: 1, warnings: [/abone3@/] });
  t.same(accepted, ['abone1@example.com', 'abone2@example.com', 'abone4@example.com']);
  t.match(await service.submit('mail'), { status: 409, error: 'reached 3 of 4' });
});

t.test('a cancel during the first mail says that the mail may have arrived', async (t) => {
  let isTaken = false;
  const service = await mailingThrough(t, 3, {
    onData: (mail) => text(mail).then(() => (isTaken = true)),
  });
  await service.submit('mail');
  await until(() => isTaken);
  await service.call('POST', '/jobs/1/cancel', {});
  t.match(await service.reaches(1, ({ state }) => state === 'cancelled'), { warnings: [/may have arrived/] });
  t.match(await service.submit('mail'), { status: 409, needsConfirmation: true });
});

t.test('a temporary refusal gets its retry after a pause and a restart, and its count outlives one', async (t) => {
  const smtp = await scriptedMailServer(t, [250, 451, 250, 451, 451, 250]);
  const folder = serviceFolder(t);
  const start = () => folder.start('--sample', '4', '--smtp', smtp.url);
  const restart = ({ child }) => child.kill() && child.then(start);
  let service = await start();
  await service.submit('mail');
  await service.call('POST', '/jobs/1/pause', {});
  t.match(await stops(service), { state: 'paused', progress: 1 });
  service = await restart(service);
  t.match(await resume(service), { state: 'failed', progress: 1, leftUndone: 0, inDoubt: 0 });
  t.match(await resume(service), { state: 'failed', progress: 2, leftUndone: 0 });
  t.match(await resume(await restart(service)), { state: 'done', leftUndone: 1, inDoubt: 0, warnings: [/abone3@/] });
});

t.test('a mail that was taken and not confirmed is in doubt, and its repeat is the same mail', async (t) => {
  const smtp = await scriptedMailServer(t, ['drop', 451, 250, 'drop', 'drop', 250]);
  const service = await serviceFolder(t).start('--sample', '3', '--smtp', smtp.url);
  await service.submit('mail');
  t.match(await stops(service), { state: 'failed', inDoubt: 1, warnings: [/F-00001\) may have arrived/] });
  t.match(await resume(service), { progress: 0, error: 'put off' }, 'the drop has not used up the retry');
  t.match(await resume(service), { progress: 1, inDoubt: 2, error: 'did not confirm' });
  t.match(await resume(service), {
    state: 'done',
    inDoubt: 2,
    leftUndone: 1,
    warnings: [/F-00001/, /Sent again to .*F-00001/, /F-00002/, /F-00002\) was not confirmed either/],
  });
  const [a, b, c] = new Set(smtp.messageIds);
  t.same(smtp.messageIds, [a, a, a, b, b, c]);
});

t.test('a crash while the server holds a mail leaves that customer in doubt', async (t) => {
  const smtp = await scriptedMailServer(t, [250, 'hold', 250]);
  const folder = serviceFolder(t);
  const first = await folder.start('--sample', '2', '--smtp', smtp.url);
  await first.submit('mail');
  await until(() => smtp.messageIds.length === 2);
  first.child.kill('SIGKILL');
  await first.child;
  t.match(await stops(await folder.start('--smtp', smtp.url)), {
    state: 'done',
    inDoubt: 1,
    warnings: [/F-00002\) may have arrived/, /Sent again/],
  });
  t.equal(smtp.messageIds[2], smtp.messageIds[1]);
});

t.test('a connection that ends before the content leaves no doubt', async (t) => {
  const smtp = await scriptedMailServer(t, ['drop-early', 421, 250]);
  const service = await serviceFolder(t).start('--sample', '1', '--smtp', smtp.url);
  await service.submit('mail');
  t.match(await stops(service), { state: 'failed', warningCount: 0 });
  t.match(await resume(service), { state: 'failed', warningCount: 0 });
  t.match(await resume(service), { state: 'done', warningCount: 0 });
});
