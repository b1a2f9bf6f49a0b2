/** One try of an invariant. */

import { formatDuration } from '../../../core/primitives/format.js';
import type { Command } from '../../../core/world/launcher.js';
import { sendWithTimeout } from '../../../core/world/send-with-timeout.js';
import type { World } from '../../../core/world/world.js';
import type { Route } from '../../load/route.js';
import type { Session } from '../../load/session.js';
import type { Replica } from '../../supervisor/replica-set.js';
import { type Answer, answerOfCommand, answerOfRoute } from './answer.js';
import type { Invariant } from './schema.js';

const LONGEST_OUTPUT = 2 ** 20;

/** Space at the start is dropped, so that it cannot fill the text and hide what follows. */
class BoundedText {
  text = '';

  readonly add = (piece: string): void => {
    if (this.text.length < LONGEST_OUTPUT) this.text += this.text === '' ? piece.trimStart() : piece;
  };
}

const timedOut = (what: string, timeoutMs: number): Answer => ({
  result: 'unknown',
  seen: `${what} had not finished after ${formatDuration(timeoutMs)}. If it is just slow, raise its timeout`,
  retry: 'never',
});

/** Only one command may run at a time, since its standard error is read from the run's log. */
export function askCommand(
  { processes, journal, clock, masks }: World,
  command: Command,
  { output: expected, timeoutMs }: Invariant,
  done: (answer: Answer) => void,
): void {
  const [output, errors] = [new BoundedText(), new BoundedText()];
  const stopListening = journal.on('logged', ({ generation, service, line, announced }) => {
    if (generation === 0 && !service && !announced) errors.add(`${line}\n`);
  });
  let finished = false;
  const finish = (answer: Answer): void => {
    if (finished) return;
    finished = true;
    timer.cancel();
    stopListening();
    done(answer);
  };
  const timer = clock.after(timeoutMs, () => finish(timedOut('its command', timeoutMs)));
  processes.runForOutput(command, output.add, (failure) =>
    finish(answerOfCommand({ failure, output: output.text, errors: errors.text }, expected, masks)),
  );
}

export function askRoute(
  { world }: Replica,
  session: Session,
  route: Route,
  { output: expected, timeoutMs }: Invariant,
  done: (answer: Answer) => void,
): void {
  const body = new BoundedText();
  let hasRetryAfter = false;
  let unreadable: string | undefined;
  sendWithTimeout(world, session.filler(route)(1).request, timeoutMs, {
    readerFor: () => ({
      headers(headers) {
        hasRetryAfter = headers.some(([name]) => name === 'retry-after');
      },
      text: body.add,
      unreadable(problem) {
        unreadable = `the body of its response ${problem}`;
      },
    }),
    ended(end) {
      if ('cause' in end && end.cause === 'timeout') done(timedOut('its request', timeoutMs));
      else if (unreadable && expected !== undefined) done({ result: 'unknown', seen: unreadable });
      else done(answerOfRoute(route, { end, body: body.text, hasRetryAfter }, expected, world.masks));
    },
  });
}
