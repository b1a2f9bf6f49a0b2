import type { Imported } from '../../kinds/experiment/imported.js';

/** What became of each setting of an imported file. */
export function importLines({ taken, defaulted, ignored }: Imported): [label: string, text: string][] {
  return [
    ...taken.map(({ from, written, key, value, remark }): [string, string] => [
      'taken',
      `${[from, written].filter(Boolean).join(' ')} → ${key}: ${value}${remark ? ` (${remark})` : ''}`,
    ]),
    ...(defaulted.length > 0
      ? [['defaulted', defaulted.map(({ key, value }) => `${key}: ${value}`).join('; ')] as [string, string]]
      : []),
    ...ignored.map(({ from, why }): [string, string] => ['ignored', `${from} (${why})`]),
  ];
}
