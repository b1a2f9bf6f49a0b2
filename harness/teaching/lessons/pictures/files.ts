import { existsSync, readFileSync } from 'node:fs';
import { dirname, join, parse } from 'node:path';
import { dequal } from 'dequal';
import { markdownText } from '../../../output/text/markdown-text.js';
import { fileError } from '../../../storage/files/text-file.js';
import type { MarkerOptions } from '../marker-words.js';

/** The pictures of one lesson, by the paths that they get beside it. */
export class PictureFiles {
  readonly contents = new Map<string, string | Uint8Array>();
  readonly #lessonFile: string;
  readonly #filled: string;

  /** `filled` is what the lesson's markers hold now. The pictures that it shows were drawn for them. */
  constructor(lessonFile: string, filled: string) {
    this.#filled = filled;
    this.#lessonFile = lessonFile;
  }

  /** Gives the Markdown that shows the picture. A second, different picture of one name is numbered. */
  async add(
    { name, title, svg }: { readonly name: string; readonly title: string; readonly svg: string },
    { png }: MarkerOptions,
  ): Promise<string> {
    const content = png ? await (await import('./png.js')).toPng(svg) : svg;
    for (let number = 1; ; number++) {
      const file = `${parse(this.#lessonFile).name}.${name}${number > 1 ? `.${number}` : ''}.${png ? 'png' : 'svg'}`;
      const path = join(dirname(this.#lessonFile), file);
      if (this.contents.has(path) && !dequal(this.contents.get(path), content)) continue;
      const link = `](${encodeURIComponent(file).replace(/[()]/g, '\\$&')})`;
      if (!this.contents.has(path) && !this.#filled.includes(link) && holdsOtherWork(path, content))
        throw fileError(path, 'exists, and no marker of this lesson shows it. Rename it, or delete it.');
      this.contents.set(path, content);
      return `![${markdownText(title)}${link}`;
    }
  }
}

function holdsOtherWork(path: string, content: string | Uint8Array): boolean {
  if (!existsSync(path)) return false;
  const present = readFileSync(path);
  return (
    !present.equals(Buffer.from(content)) &&
    !present.includes('<svg xmlns="http://www.w3.org/2000/svg" class="picture"')
  );
}
