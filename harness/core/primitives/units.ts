/** A kind of quantity, and how many of its base unit each written unit stands for. */
export interface Dimension {
  readonly noun: string;
  /** The units that we write, smallest first. */
  readonly units: Readonly<Record<string, number>>;
  /** Further spellings that we read. */
  readonly aliases: Readonly<Record<string, number>>;
  /** Units to offer for a bare number. */
  readonly offers: readonly [string, string];
}

export const BYTES_PER_MIB = 2 ** 20;

/** In milliseconds. */
export const DURATION: Dimension = {
  noun: 'duration',
  units: { ms: 1, s: 1000, m: 60_000, h: 3_600_000, d: 86_400_000 },
  aliases: { sec: 1000, min: 60_000 },
  offers: ['ms', 's'],
};

/** In bytes. A bare `M` is refused, because tools disagree on its base. */
export const SIZE: Dimension = {
  noun: 'size',
  units: { B: 1, KiB: 2 ** 10, MiB: BYTES_PER_MIB, GiB: 2 ** 30 },
  aliases: { Ki: 2 ** 10, Mi: BYTES_PER_MIB, Gi: 2 ** 30, kB: 1e3, MB: 1e6, GB: 1e9 },
  offers: ['MiB', 'GiB'],
};

/** In events per hour, which keeps `10/m` and `200/s` whole. */
export const RATE: Dimension = {
  noun: 'rate',
  units: { '/h': 1, '/m': 60, '/s': 3600 },
  aliases: { '/min': 60, '/sec': 3600 },
  offers: ['/s', '/m'],
};

export type ParsedQuantity = { readonly amount: number } | { readonly problem: string };

export function readQuantity(text: string, { noun, units, aliases, offers }: Dimension): ParsedQuantity {
  const [, digits, written = ''] = /^(\d+(?:\.\d+)?|\.\d+)(.*)$/.exec(text.trim()) ?? [];
  if (digits === undefined) {
    const cause = text.trim().startsWith('-') ? 'is negative' : `is not a ${noun}`;
    return { problem: `"${text}" ${cause}. Write a number and a unit, such as 50${offers[0]}.` };
  }
  const unit = written.replace(/\s/g, '').toLowerCase();
  if (unit === '') {
    if (Number(digits) === 0) return { amount: 0 };
    return { problem: `${digits} needs a unit. Write ${digits}${offers[0]} or ${digits}${offers[1]}.` };
  }
  if (unit.startsWith(',')) {
    return { problem: `"${text}" has a comma. Write decimals with a point, and thousands with no separator.` };
  }
  const sizeIn = (table: Dimension['units']): number | undefined =>
    table[Object.keys(table).find((name) => name.toLowerCase() === unit) ?? ''];
  const size = sizeIn(units) ?? sizeIn(aliases);
  if (size === undefined)
    return { problem: `"${text}" has an unknown unit. Use one of: ${Object.keys(units).join(', ')}.` };
  return { amount: digits.includes('.') ? Number((Number(digits) * size).toFixed(6)) : Number(digits) * size };
}

/** Writes an amount in the largest unit in which it is an integer. */
export function writeQuantity(amount: number, { units }: Dimension): string {
  const all = Object.entries(units);
  const whole = amount === 0 ? undefined : all.findLast(([, size]) => Number.isInteger(amount / size));
  return whole ? `${amount / whole[1]}${whole[0]}` : `${amount}${all[0]?.[0]}`;
}

/** For text that the schema has already accepted. */
export function amountOf(text: string, dimension: Dimension): number {
  const reading = readQuantity(text, dimension);
  if ('problem' in reading) throw new TypeError(reading.problem);
  return reading.amount;
}

/** The two parts of a setting such as `50ms`, as it is written. */
export function splitQuantity(text: string): { readonly amount: number; readonly unit: string } | undefined {
  const [, amount, unit] = /^(\d+(?:\.\d+)?)(\/?[a-zA-Z]+)$/.exec(text) ?? [];
  return unit === undefined ? undefined : { amount: Number(amount), unit };
}

/** Each unit as a multiple of the unit that metrics are given in: ms, MiB, or a rate per second. */
export const IN_METRIC_UNITS: ReadonlyMap<string, number> = new Map(
  (
    [
      [DURATION, 1],
      [SIZE, BYTES_PER_MIB],
      [RATE, 3600],
    ] as const
  ).flatMap(([{ units, aliases }, base]) =>
    Object.entries({ ...units, ...aliases }).map(([unit, size]) => [unit, size / base] as const),
  ),
);

/** A number or a quantity in the units of metrics. Undefined for any other text. */
export function metricAmountOf(text: string): number | undefined {
  if (/^\d+(\.\d+)?$/.test(text)) return Number(text);
  const quantity = splitQuantity(text);
  const size = IN_METRIC_UNITS.get(quantity?.unit ?? '');
  return quantity && size ? quantity.amount * size : undefined;
}
