/** A file's bytes. A page is replaced and never changed, so that a copy costs little. */

const PAGE_BYTES = 16_384;

export interface Content {
  size: number;
  /** Bytes that no page holds are zeros. */
  readonly pages: (Uint8Array | undefined)[];
}

export const copyOf = ({ size, pages }: Content): Content => ({ size, pages: pages.slice() });

export function contentOf(bytes: Uint8Array = new Uint8Array()): Content {
  const content = { size: 0, pages: [] };
  writeAt(content, 0, bytes);
  return content;
}

export function writeAt(content: Content, offset: number, bytes: Uint8Array): void {
  for (let done = 0; done < bytes.length; ) {
    const [index, within] = [Math.floor((offset + done) / PAGE_BYTES), (offset + done) % PAGE_BYTES];
    const part = bytes.subarray(done, done + PAGE_BYTES - within);
    const old = content.pages[index] ?? [];
    const page = new Uint8Array(Math.max(old.length, within + part.length));
    page.set(old);
    page.set(part, within);
    content.pages[index] = page;
    done += part.length;
    content.size = Math.max(content.size, offset + done);
  }
}

export function resize(content: Content, size: number): void {
  const last = Math.floor(size / PAGE_BYTES);
  content.pages.splice(last + 1);
  content.pages[last] = content.pages[last]?.subarray(0, size % PAGE_BYTES);
  content.size = size;
}

export function bytesOf({ size, pages }: Content): Buffer {
  const bytes = Buffer.alloc(size);
  for (const [index, page] of pages.entries()) if (page?.length) bytes.set(page, index * PAGE_BYTES);
  return bytes;
}
