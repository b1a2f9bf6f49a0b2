/** Text that would act, if any output let it. */
export const HOSTILE =
  '</script><img src=x onerror="document.title=1"> | ]]> & \u001b[31m\u0007 ##[error]x %0A\n::error::injected';

/** A real worker that logs the text and never starts, in an experiment that is described by it. */
export const HOSTILE_EXPERIMENT = {
  description: HOSTILE,
  worker: { command: ['sh', '-c', 'printf "%s\\n" "$TEXT"; exit 1'], env: { TEXT: HOSTILE } },
  supervisor: { restart: { when: 'never' } },
  load: { burst: 1 },
};
