/** The `version` of every document that --json prints. */
export const JSON_VERSION = 1;
