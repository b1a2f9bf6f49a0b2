import { LEAST_WHOLE_RESPONSES } from '../../core/history/cut-responses.js';
import type { History } from '../../core/history/history.js';
import { pluralise } from '../../core/primitives/format.js';

/** Why the responses that count as answered may not all have been whole. */
export function whyResponsesAreInDoubt({ wholeness }: History): string | undefined {
  const doubtful = [...wholeness.values()].filter((each) => each === 'doubtful').length;
  if (doubtful === 0) return undefined;
  return (
    `${pluralise(doubtful, 'response')} with no length and no chunks may have been cut short, and the run has too few whole ones ` +
    `of one size to tell. Have the server send a Content-Length, or let ${LEAST_WHOLE_RESPONSES} such requests end before the fault`
  );
}
