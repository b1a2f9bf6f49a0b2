/** Decides whether a value is a secret, from the name that it stands under: a variable, option, header, field or parameter. */

/** Shorter values, such as the cookie value `dark`, are often ordinary words. */
export const LEAST_SECRET_LENGTH = 8;

/** How surely a name says that its value is a secret. `DB_PASS` is certain, `SIGNING_KEY` likely, `AUTH_BACKEND` possible. */
export type Certainty = 'certain' | 'likely' | 'possible' | 'none';

/** The patterns below match a name's words in lower case, with a space between them. */
const words = (alternatives: string, end = '\\b'): RegExp => new RegExp(`\\b(?:${alternatives})${end}`);
const SURE =
  '\\w*(?:passwor?d|passwd|passphrase|passcode|secret|token)|(?:db|pg|sql|mysql|redis|smtp|ssh|user|admin|root|key|store|require)?(?:pass|pwd|pw)|pin|' +
  '(?:api|access|secret|private|auth|master|license|encryption) ?key|authorization|masterauth|jwt|pat';
const UNSURE =
  '\\w*(?:sessid|sessionid)|auth|key|cookie|session|sid|credentials?|signature|sig|salt|dsn|webhook|bearer|otp';
const ENDS_SURE = words(SURE, '$');
const HAS_SURE = words(SURE);
const ENDS_UNSURE = words(`${UNSURE}|session id|webhook url|tokens|secrets|passwords|api ?keys`, '$');
const HAS_UNSURE = words(UNSURE);

/** `PASSWORD_FILE` and `TOKEN_TTL` say something about a secret, and do not hold it. */
const DESCRIBES = words(
  'file|path|dir|sock|socket|address|(?<!webhook )url|uri|endpoint|host|port|domain|mode|type|method|algorithm|encryption|provider|store|' +
    'ttl|timeout|age|expiry|lifetime|length|size|count|limit|name|user|username|header|field|prefix|policy|issuer|audience|enabled|required|stdin',
  '$',
);
const OTHER_SENSE = words(
  '^(?:no|skip|use|enable|disable|with|without|ask|prompt|max|min) .*|pass through|(?:proxy|fastcgi|uwsgi|first|second|single|multi) pass|' +
    '(?:idempotency|cache|partition|sort|primary|foreign|routing|public|socket|websocket) key|(?:page|next|continuation) token',
);

export function certaintyOf(name: string): Certainty {
  const text = name
    .replace(/([a-z])([A-Z])/g, '$1 $2')
    .replace(/%[0-9a-f]{2}|[^a-z]+/gi, ' ')
    .trim()
    .toLowerCase();
  if (DESCRIBES.test(text) || OTHER_SENSE.test(text)) return 'none';
  if (ENDS_SURE.test(text)) return 'certain';
  if (HAS_SURE.test(text) || ENDS_UNSURE.test(text)) return 'likely';
  return HAS_UNSURE.test(text) ? 'possible' : 'none';
}

/** A switch or a count protects nothing. */
const SWITCH = /^(?:true|false|yes|no|on|off|null|nil|none|undefined|\d{0,3}|\*+)$/i;
/** A placeholder, a shell's variable, a word of a usage text or a mask. */
const STANDS_FOR_ANOTHER =
  /^(?:\{[A-Za-z][\w.]*\}|\{fromEnv: ?\w+\}|\$[A-Z_][A-Z\d_]*|\$\{\w+\}|\$\(.*|<[a-z][a-z|_-]*>|\[masked.*|masked-[0-9a-f]{8})$/s;
const KEY_FILE = /^[\w./~{}-]+\.(?:pem|key|crt|json|txt|p12|pfx|jks|ya?ml)$|^\{dir\}|^\/(?:run|etc|var)\//;
/** A word in braces makes a value differ from request to request. */
const VARIES = /\{(?:id|n|run)\}/;

export const canBeSecret = (value: string): boolean => !SWITCH.test(value) && !STANDS_FOR_ANOTHER.test(value);

/** Has letters and digits, as made-up text has and the word of a setting seldom does. */
export const looksGenerated = (value: string): boolean => value.length >= 5 && /\d/.test(value) && /[a-z]/i.test(value);

export function isSecret(name: string, value: string, certainty = certaintyOf(name)): boolean {
  if (certainty === 'none' || !canBeSecret(value) || KEY_FILE.test(value)) return false;
  // In a connection string, Pwd is the password.
  if (/^pwd$/i.test(name) && value.startsWith('/')) return false;
  if (certainty === 'certain') return true;
  const isLong = value.length >= LEAST_SECRET_LENGTH;
  return (
    !VARIES.test(value) && (certainty === 'likely' ? isLong || looksGenerated(value) : isLong && looksGenerated(value))
  );
}

/** The short options that take a password, by program. */
const PASSWORD_OPTIONS: readonly (readonly [program: RegExp, option: string])[] = [
  [/^(?:redis|valkey)-(?:cli|benchmark)$/, '-a'],
  [/^(?:mysql|mariadb)(?:-?(?:admin|dump))?$|^mongo(?:sh|dump|restore)?$|^sshpass$/, '-p'],
  [/^sqlcmd$|^mosquitto_[ps]ub$/, '-P'],
];

export const passwordOptionOf = (program: string): string | undefined =>
  PASSWORD_OPTIONS.find(([pattern]) => pattern.test(program.slice(program.lastIndexOf('/') + 1)))?.[1];

/** Passwords of test set-ups that logs also use as words. They are masked where a name shows them, and not searched for. */
const COMMON_WORD =
  /^(?:.?|password|passwd|pass|secret|token|key|test|testing|admin|root|user|guest|app|db|dev|demo|local|default|example|postgres|postgresql|mysql|mariadb|redis|mongo|rabbitmq)$/i;

export const isDistinctive = (value: string): boolean => !SWITCH.test(value) && !COMMON_WORD.test(value);
