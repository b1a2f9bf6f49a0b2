import { type Browser, chromium } from 'playwright-core';
import { findProgram } from '../harness/worlds/os/programs.js';

/** The Chromium on PATH, for tests, benchmarks and screenshots. */
export function launchChromium(): Promise<Browser> {
  return chromium.launch({ executablePath: findProgram('chromium'), args: ['--disable-quic', '--disable-gpu'] });
}
