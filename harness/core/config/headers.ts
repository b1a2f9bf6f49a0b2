import { textLike } from './scalars.js';

export const HEADER_VALUE = /^[\t -~]*$/;

export const headerName = textLike(/^[\w!#$%&'*+.^`|~-]+$/, 'a header name, such as X-Request-Id');
export const headerValue = textLike(HEADER_VALUE, 'one line of ASCII text');
