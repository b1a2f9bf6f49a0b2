import { experimentFrom } from '#harness/experiment/read';
import { readYaml } from '#harness/experiment/yaml-source';
import { judge } from '#harness/judge/judge';
import { play } from '#harness/run/play';
import './plain-node.js';

/** From YAML text, or from an object with the same keys. */
export function experimentOf(settings) {
  const text = typeof settings === 'string' ? settings : JSON.stringify(settings);
  return experimentFrom(readYaml(text, 'x.yaml'), 'x', process.cwd());
}

export async function playAndJudge(settings, world) {
  const experiment = experimentOf(settings);
  const history = [];
  const ledger = await play(experiment, { world, onEvent: (event) => history.push(event) });
  const eventsOf = (type) => history.filter((event) => event.type === type);
  return { ...judge(experiment, ledger, { expectations: true }), ledger, history, eventsOf };
}

export const simulate = (settings) => playAndJudge(settings, 'simulated');
