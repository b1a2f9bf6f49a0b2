export const LANGUAGES = ['en', 'tr'] as const;

export type Language = (typeof LANGUAGES)[number];

/** A text in each language that lessons can be written in. */
export type Label = Readonly<Record<Language, string>>;

/** A user's text, in one language or in each. */
export type Translatable = string | Label;

export const inLanguage = (text: Translatable | undefined, language: Language = 'en'): string | undefined =>
  typeof text === 'object' ? text[language] : text;
