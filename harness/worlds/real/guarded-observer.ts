import type { Journal } from '../../core/history/journal.js';
import type { ExchangeObserver } from '../../core/world/protocol.js';

/** Sockets call an observer, so a throw in it must end the run rather than the whole process. */
export function guardedObserver(journal: Journal, observer: ExchangeObserver): ExchangeObserver {
  return {
    written: journal.guarded(observer.written),
    responding: journal.guarded(observer.responding),
    ended: journal.guarded(observer.ended),
    readerFor: observer.readerFor,
    upgraded: observer.upgraded,
  };
}
