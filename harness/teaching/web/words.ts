import type { Language } from '../../core/primitives/label.js';

const en = {
  language: 'English',
  predictFirst: 'Predict first',
  notSet: 'not set',
  startingPoint: 'Starting point',
  question: (metric: string): string => `What do you predict for “${metric}” with these settings?`,
  show: 'Show the result',
  youSaid: 'Your prediction',
  result: 'Result',
  tooLong: 'These settings would take too long to simulate here. Choose smaller ones.',
  outOfTime: 'These settings are taking a long time to simulate. Choose smaller ones, or allow more time.',
  allowMoreTime: 'Allow more time',
  notOnPage: (asked: string): string => `The link asks for ${asked}, which this page does not offer.`,
  usedInstead: (value: string): string => `It is set to “${value}” instead.`,
  invalid: 'These settings do not go together.',
  change: (settings: string): string => `To change: ${settings}.`,
  inEnglish: 'Details',
  untested: 'With these settings, the run does not show what the experiment asks.',
};

const tr: typeof en = {
  language: 'Türkçe',
  predictFirst: 'Önce tahmin et',
  notSet: 'yok',
  startingPoint: 'Başlangıç durumu',
  question: (metric) => `Bu ayarlarla “${metric}” için tahmininiz nedir?`,
  show: 'Sonucu göster',
  youSaid: 'Tahmininiz',
  result: 'Sonuç',
  tooLong: 'Bu ayarların benzetimi burada çok uzun sürer. Daha küçük değerler seçin.',
  outOfTime: 'Bu ayarların benzetimi uzun sürüyor. Daha küçük değerler seçin ya da daha fazla süre tanıyın.',
  allowMoreTime: 'Daha fazla süre tanı',
  notOnPage: (asked) => `Bağlantıdaki ${asked} ayarı bu sayfada sunulmuyor.`,
  usedInstead: (value) => `Yerine “${value}” kullanıldı.`,
  invalid: 'Bu ayarlar birlikte kullanılamaz.',
  change: (settings) => `Değiştirin: ${settings}.`,
  inEnglish: 'Ayrıntılar (İngilizce)',
  untested: 'Bu ayarlarla koşum, deneyin sorduğu şeyi göstermiyor.',
};

export const WORDS: Readonly<Record<Language, typeof en>> = { en, tr };
