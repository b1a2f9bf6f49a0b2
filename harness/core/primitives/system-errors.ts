const DESCRIPTORS = 'Raise the descriptor limit (ulimit -n)';
const SPACE = 'Free some space, as with `exitdrill prune`, or name another folder with --results';

const FIXES: Readonly<Record<string, string>> = {
  EMFILE: DESCRIPTORS,
  ENFILE: DESCRIPTORS,
  ENOSPC: SPACE,
  EDQUOT: SPACE,
  EAGAIN: 'Raise the process limit (ulimit -u)',
};

/** Appends the fix to a message that names a resource error, such as EMFILE. */
export function withFix(message: string): string {
  const fix = Object.entries(FIXES).find(([code]) => message.includes(code))?.[1];
  return fix ? `${message}. ${fix}` : message;
}
