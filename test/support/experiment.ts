import { readYaml } from '#harness/core/config/yaml-source';
import { judge } from '#harness/kinds/experiment/evaluate';
import { experimentFrom } from '#harness/kinds/experiment/parse';
import './plain-node.js';
import { execute } from '#harness/commands/run/worlds';

/** From YAML text, or from an object with the same keys. */
export function experimentOf(settings) {
  const text = typeof settings === 'string' ? settings : JSON.stringify(settings);
  return experimentFrom(readYaml(text, 'x.yaml'), 'x', process.cwd());
}

export const playAndJudge = async (settings, world) => playExperiment(experimentOf(settings), world);

export async function playExperiment(experiment, world) {
  const events = [];
  const history = await execute(experiment, { world, onEvent: (event) => events.push(event) });
  const eventsOf = (type) => events.filter((event) => event.type === type);
  return { ...judge(experiment, history, { expectations: true }), events, history, eventsOf };
}

export const simulate = (settings) => playAndJudge(settings, 'simulated');
