import { sanitise } from '../timeline/sanitise.js';

/** Users' text, made safe for a Markdown sentence or table cell. */
export function markdownText(text: string): string {
  return sanitise(text)
    .replace(/[\\`*_[\]|~$#!]/g, '\\$&')
    .replace(/[&<>@]/g, (character) => `&#${character.charCodeAt(0)};`)
    .replace(/:\/\//g, '\\://');
}
