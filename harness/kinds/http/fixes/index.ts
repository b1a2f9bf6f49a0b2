import type { PlatformWithRecipe, Recipe } from '../../../judge/rule.js';
import { go } from './go.js';
import { java } from './java.js';
import { nest } from './nest.js';
import { next } from './next.js';
import { node } from './node.js';
import { python } from './python.js';
import { ruby } from './ruby.js';
import { shell } from './shell.js';
import { uwsgi } from './uwsgi.js';

/** One complete shutdown for each platform. A rule's `recipeIn` names those that fix its fault. */
export const RECIPES = {
  Node: node,
  'Next.js': next,
  NestJS: nest,
  Python: python,
  uWSGI: uwsgi,
  Go: go,
  Ruby: ruby,
  Java: java,
  'Shell wrappers': shell,
} as const satisfies Record<PlatformWithRecipe, Recipe>;
