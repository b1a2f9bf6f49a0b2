import type { Trigger } from '../experiment/experiment.js';
import type { Rig } from '../load/rig.js';

/** Calls `fire` once, when the trigger's condition first holds. */
export function arm({ world: { clock, journal }, traffic }: Rig, trigger: Trigger, fire: () => void): void {
  switch (trigger.on) {
    case 'time':
      journal.on('phase-began', ({ phase, atMs }) => phase === 0 && clock.at(atMs + trigger.atMs, fire));
      break;
    case 'inFlight':
    case 'answered':
      traffic.when(() => traffic[trigger.on] >= trigger.count, fire);
      break;
    case 'log': {
      const stopListening = journal.on('logged', ({ line }) => {
        if (!line.includes(trigger.text)) return;
        stopListening();
        fire();
      });
    }
  }
}
