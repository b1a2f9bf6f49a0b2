const JSON_VERSION = 1;

export function print(text: string): void {
  process.stdout.write(`${text}\n`);
}

/** With --json, this one document is all that standard output gets. */
export function printJson(document: object): void {
  print(JSON.stringify({ version: JSON_VERSION, ...document }, null, 2));
}
