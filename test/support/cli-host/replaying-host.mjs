import { register } from 'node:module';
import './host.mjs';

register('./replay-hooks.mjs', import.meta.url);
