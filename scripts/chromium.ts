import { type Browser, chromium } from 'playwright-core';
import { findProgram } from '../harness/worlds/os/programs.js';

/** Chromium without its windows and menus, which take most of the time that a page needs to open. */
export const CHROMIUM = 'chromium-headless-shell';

/** For tests, benchmarks and screenshots. */
export function launchChromium(): Promise<Browser> {
  return chromium.launch({ executablePath: findProgram(CHROMIUM), args: ['--disable-quic', '--disable-gpu'] });
}
