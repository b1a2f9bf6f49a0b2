import { stripVTControlCharacters } from 'node:util';
import picocolors from 'picocolors';
// Version 7, since later ones take 60 ms to set up their Unicode tables.
import wrapAnsi from 'wrap-ansi';
import type { Outcome } from '../../core/history/request-table.js';
import type { Severity } from '../../judge/rule.js';
import type { Verdict } from '../../judge/verdict.js';

const WIDEST = 100;
const NARROWEST = 50;
const NARROWEST_PARAGRAPH = 30;

export type Paint = (text: string) => string;

export const colour = picocolors.createColors(
  process.stdout.isTTY === true && !process.env.NO_COLOR && process.env.TERM !== 'dumb',
);

export const width = Math.max(NARROWEST, Math.min(process.stdout.columns || WIDEST, WIDEST));

export const OUTCOME_PAINT: Readonly<Record<Outcome, Paint>> = {
  answered: colour.green,
  rejected: colour.yellow,
  dropped: colour.red,
};

export const SEVERITY_PAINT: Readonly<Record<Severity, Paint>> = {
  error: colour.red,
  warning: colour.yellow,
  note: colour.cyan,
};

const VERDICT_PAINT: Readonly<Record<Verdict, Paint>> = {
  pass: colour.green,
  fail: colour.red,
  inconclusive: colour.yellow,
  skipped: colour.dim,
  error: colour.magenta,
};

export function verdictWord(verdict: Verdict): string {
  return colour.bold(VERDICT_PAINT[verdict](verdict.toUpperCase()));
}

/** Wraps to the terminal. */
export function paragraph(text: string, indent = 2): string {
  return wrapAnsi(text, width - indent).replace(/^/gm, ' '.repeat(indent));
}

/** A paragraph that hangs beside its label, or under a label that leaves it too little room. */
export function hanging(label: string, text: string, indent = 2): string {
  const textIndent = indent + stripVTControlCharacters(label).length + 2;
  const rest =
    width - textIndent < NARROWEST_PARAGRAPH
      ? `\n${paragraph(text, indent + 2)}`
      : `  ${paragraph(text, textIndent).trimStart()}`;
  return `${' '.repeat(indent)}${label}${rest}`.trimEnd();
}

/** Joins the non-empty parts, with an empty line between them. */
export function blocks(...parts: readonly (string | readonly string[] | undefined | false)[]): string {
  return parts
    .map((part) => (part ? [part].flat().join('\n') : ''))
    .filter((part) => part !== '')
    .join('\n\n');
}
