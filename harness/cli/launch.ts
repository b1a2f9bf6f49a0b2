#!/usr/bin/env node
import { runBundled } from './bundled.js';

runBundled(new URL('cli.js', import.meta.url));
