import type { SuiteSummary } from '../text/suite-summary.js';

interface Format {
  readonly help: string;
  load(): Promise<{ render(summary: SuiteSummary): string }>;
}

/** The files that `run`, `check` and `report` can write. Each name is also the option that asks for it. */
export const FORMATS = {
  junit: { help: 'write the verdicts there as JUnit XML', load: () => import('./junit.js') },
  markdown: { help: 'write a job summary there', load: () => import('./markdown.js') },
} satisfies Record<string, Format>;

export type FormatName = keyof typeof FORMATS;
export const FORMAT_NAMES = Object.keys(FORMATS) as FormatName[];
