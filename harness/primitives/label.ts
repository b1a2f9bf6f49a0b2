/** A text in each language that lessons can be written in. */
export type Label = Readonly<Record<'en' | 'tr', string>>;
