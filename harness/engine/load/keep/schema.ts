import * as z from 'zod';
import { textLike } from '../../../core/config/scalars.js';
import { BUILT_IN_NAMES } from '../placeholders.js';

export const keptName = textLike(
  new RegExp(`^(?!(${BUILT_IN_NAMES.join('|')})$)[A-Za-z]\\w{0,63}$`),
  `a name such as token, other than ${BUILT_IN_NAMES.join(', ')}`,
);
const source = textLike(/^(body((\.|\[)\S+)?|(header|cookie)\.\S+)$/, 'body, body.FIELD, header.NAME or cookie.NAME');

export const keep = z.record(keptName, source);
