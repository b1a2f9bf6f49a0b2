import type { Language } from '../../core/primitives/label.js';

const en = {
  language: 'English',
  predictFirst: 'Predict first',
  notSet: 'not set',
  question: 'What do you predict?',
  show: 'Show the result',
  youSaid: 'Your prediction',
  result: 'Result',
  tooLong: 'These settings would take too long to simulate here. Choose smaller ones.',
  invalid: 'These settings do not go together.',
  untested: 'With these settings, the run does not show what the experiment asks.',
};

const tr: typeof en = {
  language: 'Türkçe',
  predictFirst: 'Önce tahmin et',
  notSet: 'yok',
  question: 'Tahmininiz nedir?',
  show: 'Sonucu göster',
  youSaid: 'Tahmininiz',
  result: 'Sonuç',
  tooLong: 'Bu ayarların benzetimi burada çok uzun sürer. Daha küçük değerler seçin.',
  invalid: 'Bu ayarlar birlikte kullanılamaz.',
  untested: 'Bu ayarlarla koşum, deneyin sorduğu şeyi göstermiyor.',
};

export const WORDS: Readonly<Record<Language, typeof en>> = { en, tr };
