import { sanitise } from './sanitise.js';

/** HTML, SVG or XML that is safe to embed. Only `markup` makes it. */
export class Markup {
  readonly text: string;

  constructor(text: string) {
    this.text = text;
  }
}

export type Content = Markup | string | number | false | null | undefined | readonly Content[];

/** A template in which every value is text, unless it is itself markup. */
export function markup(parts: TemplateStringsArray, ...values: readonly Content[]): Markup {
  return new Markup(parts.reduce((text, part, index) => text + render(values[index - 1]) + part));
}

function render(content: Content): string {
  if (content instanceof Markup) return content.text;
  if (typeof content === 'number') return String(Math.round(content * 100) / 100);
  if (typeof content === 'string')
    return sanitise(content).replace(/[&<>"']/g, (character) => `&#${character.charCodeAt(0)};`);
  return content ? content.map(render).join('') : '';
}
