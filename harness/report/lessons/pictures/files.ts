import { dirname, join, parse } from 'node:path';
import { dequal } from 'dequal';
import { markdownText } from '../../markdown-text.js';
import type { MarkerOptions } from '../marker-words.js';

/** The pictures of one lesson, by the paths that they get beside it. */
export class PictureFiles {
  readonly contents = new Map<string, string | Uint8Array>();
  readonly #lessonFile: string;

  constructor(lessonFile: string) {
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
      this.contents.set(path, content);
      return `![${markdownText(title)}](${encodeURIComponent(file).replace(/[()]/g, '\\$&')})`;
    }
  }
}
