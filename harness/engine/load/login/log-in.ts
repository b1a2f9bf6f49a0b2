import { secretsInText } from '../../../core/config/secrets/find.js';
import { LEAST_SECRET_LENGTH } from '../../../core/config/secrets/names.js';
import { percentDecoded } from '../../../core/primitives/percent-decoded.js';
import { recordNow } from '../../../core/world/record-now.js';
import { sendWithTimeout } from '../../../core/world/send-with-timeout.js';
import type { Refuse } from '../../services/service-set.js';
import type { Replica } from '../../supervisor/replica-set.js';
import { Excerpt } from '../excerpt.js';
import { valueTaker } from '../keep/kept-values.js';
import { CollectedResponse } from '../keep/response.js';
import { describeFailure } from '../route.js';
import type { RunContext } from '../run-context.js';

/** Masking a shorter value, such as the id 7, would garble every log. */
const LEAST_MASKED_LENGTH = 4;

/** Sends the login's requests to the replica, in order. A step that fails ends the run as bad input. */
export function logIn(context: RunContext, replica: Replica, done: () => void, failed: Refuse = context.refuse): void {
  const { world, plan, session } = context;
  const { masks } = world;

  const send = (index: number): void => {
    const step = plan.login[index];
    if (!step) {
      recordNow(world, 'logged-in', {});
      done();
      return;
    }
    const { request } = session.filler(step.route)(1);
    const response = new CollectedResponse(request.path);
    sendWithTimeout(replica.world, request, step.timeoutMs, {
      readerFor: () => response.reader,
      ended(end) {
        const cookies = response.storeCookies(session.cookies);
        // A framework gives its application the cookie decoded.
        const secrets = cookies.flatMap((value) => [value, percentDecoded(value)]);
        const named = response.headers.flatMap(([name, line]) => secretsInText(`${name}: ${line.split(';')[0]}`));
        const long = secrets.filter(({ length }) => length >= LEAST_SECRET_LENGTH);
        for (const value of new Set([...long, ...named, ...secretsInText(response.body)])) masks.add(value);
        const excerpt = new Excerpt();
        excerpt.add(response.body);
        const failure = describeFailure(step.route, end, excerpt.shown(masks));
        if (failure)
          return failed(
            step.path,
            `${failure}. Check the request, and that the account exists; prepare can create it.`,
          );
        const [problem] = Object.entries(step.keep).flatMap(([name, source]) => {
          const why = keep(context, name, source, response);
          return why === undefined ? [] : { name, why };
        });
        if (problem) failed([...step.path, 'keep', problem.name], masks.text(problem.why));
        else send(index + 1);
      },
    });
  };

  if (plan.login.length === 0) {
    done();
    return;
  }
  session.cookies = world.newCookieJar?.();
  recordNow(world, 'login-began', {});
  send(0);
}

/** Returns what is wrong, if the value cannot be kept. */
function keep(
  { session, world, plan }: RunContext,
  name: string,
  source: string,
  response: CollectedResponse,
): string | undefined {
  const routes = [...plan.login.map(({ route }) => route), ...plan.load.flatMap(({ routes }) => routes)];
  const kept = valueTaker(name, source, routes)(response, session.cookies);
  if ('problem' in kept) return kept.problem;
  session.kept.set(name, kept);
  for (const form of new Set([kept.value, kept.asSent])) {
    const secret = form.replace(/^Bearer +/i, '');
    if (secret.length >= LEAST_MASKED_LENGTH) world.masks.add(secret);
  }
  return undefined;
}
