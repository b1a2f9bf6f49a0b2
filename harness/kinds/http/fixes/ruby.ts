import type { Recipe } from '../../../judge/rule.js';

const SETTINGS = `# Serve the connections that are queued, and wait for every request.
drain_on_shutdown true
force_shutdown_after :forever
raise_exception_on_sigterm false`;

export const ruby: Recipe = (signal) =>
  signal === 'SIGTERM' || signal === 'SIGINT'
    ? {
        text: `Run under Puma, which drains on ${signal}, and remove your own traps for that signal.`,
        usage: 'Add this code to config/puma.rb.',
        code: `${SETTINGS}

# For a signal during start-up. Puma replaces this trap before it serves.
Signal.trap('${signal.slice('SIG'.length)}') { exit!(0) }`,
      }
    : { text: `Puma does not drain and exit on ${signal}. Make the stop signal SIGTERM or SIGINT.` };
