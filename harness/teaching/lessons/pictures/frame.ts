import { styleSheet } from '../../../output/text/style-sheet.js';
import { type Markup, markup } from '../../../output/timeline/markup.js';
import { MARGINS_PX } from '../../../output/timeline/svg/draw.js';

export const PICTURE_WIDTH_PX = 760;
const HEADING_PX = 36;

export interface Picture {
  readonly body: Markup;
  readonly heightPx: number;
}

/** An SVG file of a picture, under a heading and the source of its figures. */
export function framed(
  { title, heading, source }: Readonly<Record<'title' | 'heading' | 'source', string>>,
  { body, heightPx }: Picture,
): string {
  const [width, height] = [PICTURE_WIDTH_PX, heightPx + HEADING_PX + 6];
  return markup`<svg xmlns="http://www.w3.org/2000/svg" class="picture" role="img" width="${width}" height="${height}" viewBox="0 0 ${width} ${height}">
<title>${title}</title>
<style>${styleSheet('output/timeline/svg/timeline.css')}</style>
<rect class="paper" width="${width}" height="${height}" rx="8"/>
<text class="heading" x="${MARGINS_PX.left}" y="23">${heading}</text>
<text class="value" x="${width - MARGINS_PX.right}" y="23">${source}</text>
<g transform="translate(0 ${HEADING_PX})">${body}</g>
</svg>
`.text;
}
