import { join } from 'node:path';
import t from 'tap';
import { baselineSchema } from '#harness/judge/baseline/baseline';
import { readJsonFile } from '#harness/storage/files/json-file';

const simulated = (exact) => JSON.stringify({ version: 1, simulated: { settings: {}, exact } });

for (const [text, message] of [
  [simulated({ sent: 'six' }), 'simulated.exact.sent must be a number, true, false or null. Fix.'],
  [simulated([]), 'simulated.exact must be an object. Fix.'],
  [simulated(undefined), 'simulated.exact is missing. Fix.'],
  ['[]', 'its content must be an object. Fix.'],
  ['{\n  "version": 1,\n  "real": oops\n}', "is not valid JSON: Unexpected token 'o'. Fix."],
]) {
  t.test(message, async (t) => {
    const file = join(t.testdir({ 'x.json': text }), 'x.json');
    t.throws(() => readJsonFile(file, { schema: baselineSchema, noun: 'a baseline', version: 1, fix: 'Fix.' }), {
      message,
    });
  });
}
