import { BadInputError } from '../../core/primitives/bad-input.js';

/** A Turkish suffix follows the sound of the last word that is read out before it: 6'sını, 10'unu, 0'ını. */

const ONES = ['sıfır', 'bir', 'iki', 'üç', 'dört', 'beş', 'altı', 'yedi', 'sekiz', 'dokuz'];
const TENS = ['', 'on', 'yirmi', 'otuz', 'kırk', 'elli', 'altmış', 'yetmiş', 'seksen', 'doksan'];
const THOUSANDS = ['yüz', 'bin', 'milyon', 'milyar', 'trilyon'];
/** "Saat" takes front vowels, so it is spelt here as its suffixes sound. */
const UNITS: Readonly<Record<string, string>> = {
  ms: 'milisaniye',
  sn: 'saniye',
  dk: 'dakika',
  sa: 'saet',
  gün: 'gün',
};
const BYTES = /^[KMG]?i?B$/i;

const VOWEL = /[aeıioöuü]/;
const endsInVowel = (text: string): boolean => VOWEL.test(text.at(-1) ?? '');

/** Undefined if the text does not end in a number or a unit. */
function lastSpokenWord(text: string): string | undefined {
  // A full hour is read without its minutes.
  const [, number, unit] = /([\d.]+)(?:[ /](\p{L}+))?$/u.exec(text.replace(/:00$/, '')) ?? [];
  if (unit) return BYTES.test(unit) ? 'bayt' : UNITS[unit];
  const [, digit, zeros] = /([1-9])(0*)$/.exec(number?.replaceAll('.', '') ?? '') ?? [];
  if (!digit) return number && ONES[0];
  if (!zeros) return ONES[Number(digit)];
  return zeros.length === 1 ? TENS[Number(digit)] : THOUSANDS[Math.floor(zeros.length / 3)];
}

/** `suffix` is written as it follows a vowel, with its buffer letter: sını, yı, ya, nın, ncı, da. */
function inflected(word: string, suffix: string): string {
  const joined = endsInVowel(word) ? suffix : suffix.replace(/^n(?=c)/, 'ın').replace(/^(?:y|[snş](?=[aeıiuü]))/, '');
  let spoken = word;
  for (const part of joined.match(/ken|ki|./g) ?? []) {
    const vowel = [...spoken].findLast((letter) => VOWEL.test(letter)) ?? 'a';
    const [isBack, isRound, isVoiceless] = [/[aıou]/.test(vowel), /[oöuü]/.test(vowel), /[çfhkpsşt]$/.test(spoken)];
    if (/^[ae]$/.test(part)) spoken += isBack ? 'a' : 'e';
    else if (/^[ıiuü]$/.test(part)) spoken += isRound ? (isBack ? 'u' : 'ü') : isBack ? 'ı' : 'i';
    else if (/^[dt]$/.test(part)) spoken += isVoiceless ? 't' : 'd';
    else if (/^[cç]$/.test(part)) spoken += isVoiceless ? 'ç' : 'c';
    else spoken += part;
  }
  return spoken.slice(word.length);
}

export function withSuffix(text: string, written: string): string {
  const suffix = written.replace(/^['’]/, '').toLocaleLowerCase('tr');
  if (!/^\p{L}+$/u.test(suffix) || VOWEL.test(suffix.charAt(0)))
    throw new BadInputError(
      `suffix=${written} does not say which suffix it is. Write it as it follows 6: sı, sını, yı, ya, nın, da, dır or ncı.`,
    );
  const word = lastSpokenWord(text);
  if (!word)
    throw new BadInputError(
      `"${text}" does not end in a number or a unit, so no suffix can be chosen. Type it after the marker.`,
    );
  // A unit that is written out takes no apostrophe.
  return `${text}${text.endsWith(word) ? '' : "'"}${inflected(word, suffix)}`;
}

/** Whether a suffix that was typed after a marker can follow the figure. */
export function suffixFits(text: string, typed: string): boolean {
  const word = lastSpokenWord(text);
  return !word || (inflected(word, typed) === typed && !(endsInVowel(word) && VOWEL.test(typed.charAt(0))));
}
