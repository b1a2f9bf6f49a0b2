import { sanitise } from '../output/timeline/sanitise.js';
import { onShippedStandIn } from '../storage/files/catalog.js';
import { warn } from './output.js';

/** Says, once for each name, that a shipped experiment is used. The user may have meant one of their own. */
export function noticeShippedStandIns(): void {
  const noticed = new Set<string>();
  onShippedStandIn((name) => {
    if (!noticed.has(name))
      warn(`notice: ./experiments has no "${sanitise(name)}", so the one that exitdrill ships is used.`);
    noticed.add(name);
  });
}
