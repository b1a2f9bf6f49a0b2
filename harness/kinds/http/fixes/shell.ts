import type { Recipe } from '../../../judge/rule.js';

/** A trap cannot do this job: after SIGKILL for the shell, the server would keep the port. */
export const shell: Recipe = (signal) => ({
  text: 'Start the server last, with exec, and have each helper end with it.',
  usage: 'Start each helper like this, and the server last.',
  code: `(
  your-helper &
  helper=$!
  # $$ is the script's pid, which the server takes over.
  while kill -0 $$ 2>/dev/null; do sleep 0.1; done
  kill "$helper"
) &
# With exec, ${signal} goes straight to the server.
exec your-server`,
});
