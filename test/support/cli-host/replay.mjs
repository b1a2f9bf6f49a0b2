// Gives each run the next history of the recording that $RECORDING names, and starts nothing.
import { readFileSync } from 'node:fs';
import { gunzipSync } from 'node:zlib';
import { History } from '#harness/core/history/history';

export * from '#harness/commands/run/worlds';

/** A replay needs no program to be installed. */
export function checkRunnable() {}

const runsLeft = new Map();

export async function execute({ name, settings }, { onEvent }) {
  const file = process.env.RECORDING;
  if (!runsLeft.has(file)) runsLeft.set(file, JSON.parse(gunzipSync(readFileSync(file))));
  const { asked, events } = runsLeft.get(file).shift() ?? {};

  // Only the keys that the recording has are compared, so a new setting with a default leaves it valid.
  const keys = [...JSON.stringify(asked ?? { name }).matchAll(/"([^"]+)":/g)].map(([, key]) => key);
  const { load, faults, supervisor } = settings;
  const [recorded, wanted] = [asked, { name, load, faults, supervisor }].map((each) => JSON.stringify(each, keys));
  if (recorded !== wanted) throw new Error(`${file} has ${recorded} in place of ${wanted}. Run \`make recordings\`.`);

  const history = new History();
  for (const event of events) {
    history.add(event);
    onEvent?.(event);
  }
  return history;
}
