export const LANGUAGES = ['en', 'tr'] as const;

export type Language = (typeof LANGUAGES)[number];

/** A text in each language that lessons can be written in. */
export type Label = Readonly<Record<Language, string>>;
