/** Finds stack traces in a program's output: those of Node, Python, Go, Java and Ruby. */

/** Go's and Rust's panics, V8's and Python's fatal errors, Python's tracebacks, and Ruby's errors. */
const FIRST_LINE =
  /^(?:panic: |fatal error: |SIG[A-Z]+: |thread '.*panicked at|FATAL ERROR: |Fatal Python error: |\S+:\d+:in [`'][^']*': )/;
const TRACEBACK = /Traceback \(most recent call last\):$/;
/** Node, Java and loggers have no fixed first line. Theirs is the one before such a frame. */
const FIRST_FRAME = /^(?:\s+at \S|\s+from \S+:\d+:in |goroutine \d+ \[running\]:)/;
const FRAME =
  /^(?:\s+at \S|\s+\.\.\. \d+ |[\s|]+File ".*", line \d|\s*(?:from )?\S+:\d+:in |\t\S+:\d+(?: |$)|\s*\d+: 0x[\da-f]+ )/;
const INDENTED = /^\s/;

/** Between two frames of one trace there can be source code, an error's fields, or the lines of another stream. */
const MOST_LINES_BETWEEN_FRAMES = 20;

/** Indexes of lines. `to` is the one after the last. */
export interface LineRange {
  readonly from: number;
  readonly to: number;
}

export const isFrame = (line: string): boolean => FRAME.test(line);

export function beginsTrace(line: string, next = ''): boolean {
  return FIRST_LINE.test(line) || TRACEBACK.test(line) || (FIRST_FRAME.test(next) && /^\S/.test(line));
}

/** Each cause in a chain of errors is a trace of its own. */
export function tracesIn(lines: readonly string[]): LineRange[] {
  const traces: { from: number; to: number }[] = [];
  for (const [index, line] of lines.entries()) {
    const open = traces.at(-1);
    const distance = index - (open?.to ?? -Infinity);
    if (beginsTrace(line, lines[index + 1])) traces.push({ from: index, to: index + 1 });
    else if (isFrame(line) && distance > MOST_LINES_BETWEEN_FRAMES) traces.push({ from: index, to: index + 1 });
    else if (open && (isFrame(line) || (distance === 0 && goesOn(lines, open.from, index)))) open.to = index + 1;
  }
  return traces;
}

/** Python names its error after the frames, on a line that is not indented. */
const goesOn = (lines: readonly string[], from: number, index: number): boolean =>
  INDENTED.test(lines[index] ?? '') || (TRACEBACK.test(lines[from] ?? '') && INDENTED.test(lines[index - 1] ?? ''));
