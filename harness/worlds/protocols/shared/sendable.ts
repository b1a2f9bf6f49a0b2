/** A kept value or a variable may hold anything, and must not end its line or its header early. */

export const INVALID_MESSAGE = 'INVALID_MESSAGE';

export const isSendablePath = (path: string): boolean => /^\/[!-\xff]*$/.test(path);

export const isSendableValue = (value: string): boolean => !/[^\t -~\x80-\xff]/.test(value);
