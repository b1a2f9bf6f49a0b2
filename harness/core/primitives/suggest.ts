import { distance } from 'fastest-levenshtein';

const MOST_CHOICES_LISTED = 24;

/** The fix for a word that is not one of `choices`: the likely spelling, or else the list. */
export function suggest(word: string, choices: readonly string[], otherwise?: string): string {
  const likely = nearest(word, choices);
  if (likely !== undefined) return `Did you mean "${likely}"?`;
  if (otherwise !== undefined && (choices.length === 0 || choices.length > MOST_CHOICES_LISTED)) return otherwise;
  return `Use one of: ${choices.join(', ')}.`;
}

function nearest(word: string, choices: readonly string[]): string | undefined {
  const typed = word.toLowerCase();
  const [best] = choices
    .map((choice) => ({ choice, edits: distance(typed, choice.toLowerCase()) }))
    .sort((a, b) => a.edits - b.edits);
  if (best && best.edits <= Math.min(typed.length - 1, Math.max(2, typed.length / 3))) return best.choice;
  // `gracePeriod` for `grace`, or `downtime` for `downtimeMs`.
  return choices.find((choice) => {
    const known = choice.toLowerCase();
    return Math.min(known.length, typed.length) >= 4 && (typed.startsWith(known) || known.startsWith(typed));
  });
}

/** Whether the word is one slip of the keys away from a choice. */
export function isMisspelt(word: string, choices: readonly string[]): boolean {
  const typed = word.toLowerCase();
  const sorted = (text: string): string => [...text].sort().join('');
  return choices.some((choice) => {
    const known = choice.toLowerCase();
    return (
      known === typed ||
      (known.length > 3
        ? distance(typed, known) === 1 || sorted(typed) === sorted(known)
        : known.length > 1 && typed === known + known.at(-1))
    );
  });
}
