import type { Language } from '../../../core/primitives/label.js';
import { en } from './en.js';
import type { Locale } from './locale.js';
import { tr } from './tr.js';

export const LOCALES: Readonly<Record<Language, Locale>> = { en, tr };
