/** The renderer is WebAssembly and the font is shipped, so a picture has the same bytes on every machine. */

import { readFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { initWasm, Resvg } from '@resvg/resvg-wasm';
import { interpolateRgb } from 'd3-interpolate';
import { packageFile } from '../../../worlds/os/package-files.js';

/** Sharp on a full-screen slide. */
const ZOOM = 2.5;

const fontBuffers = ['DejaVuSans', 'DejaVuSans-Bold'].map((name) =>
  readFileSync(packageFile(`dist/bin/fonts/${name}.ttf`)),
);

const loaded = initWasm(readFileSync(createRequire(import.meta.url).resolve('@resvg/resvg-wasm/index_bg.wasm')));

export async function toPng(svg: string): Promise<Uint8Array> {
  await loaded;
  const renderer = new Resvg(withPlainColours(svg), {
    fitTo: { mode: 'zoom', value: ZOOM },
    font: { fontBuffers, defaultFontFamily: 'DejaVu Sans' },
  });
  const image = renderer.render();
  try {
    return image.asPng();
  } finally {
    image.free();
    renderer.free();
  }
}

/** resvg knows no CSS variables. Those of the light theme are written out, and a class's become rules for what it holds. */
function withPlainColours(svg: string): string {
  const css = /<style>(.*?)<\/style>/s.exec(svg)?.[1] ?? '';
  const variablesIn = (body = ''): [string, string][] =>
    [...body.matchAll(/(--[\w-]+): ([^;]+);/g)].map(([, name = '', value = '']) => [name, value]);
  const theme = variablesIn(/:root \{(.*?)\}/.exec(css)?.[1]);
  const written = (text: string, own: readonly [string, string][] = []): string => {
    const values = new Map([...theme, ...own]);
    const plain = text.replace(
      /var\((--[\w-]+)(?:, ([^()]+))?\)/g,
      (_, name, otherwise) => values.get(name) ?? otherwise ?? 'none',
    );
    return plain.includes('var(')
      ? written(plain, own)
      : plain.replace(/color-mix\(in srgb, (#\w+) (\d+)%, (#\w+)\)/g, (_, a, share, b) =>
          interpolateRgb(b, a)(share / 100),
        );
  };
  const rules = [...css.replace(/@media.*?\} \}/, '').matchAll(/([^{}]+)\{([^{}]*)\}/g)].map(
    ([, selectors = '', body = '']) => ({ selectors: selectors.split(',').map((each) => each.trim()), body }),
  );
  const painting = rules.filter(({ body }) => variablesIn(body).length === 0);
  const ofClasses = rules.flatMap(({ selectors, body }) => {
    const own = selectors.includes(':root') ? [] : variablesIn(body);
    return painting
      .filter((rule) => own.some(([name]) => rule.body.includes(`var(${name}`)))
      .map((rule) => {
        const parts = rule.selectors.map((selector) => selector.replace('.picture ', ''));
        return `${selectors.flatMap((owner) => parts.flatMap((part) => [`.picture ${owner} ${part}`, `.picture ${owner}${part}`]))} {${written(rule.body, own)}}`;
      });
  });
  const plainCss = [
    ...painting.map(({ selectors, body }) => `${selectors} {${written(body)}}`),
    ...ofClasses,
    '.picture { font-size: 11px }',
  ];
  return svg.replace(css, () => plainCss.join(' ')).replace(/ style="[^"]*"/g, (style) => written(style));
}
