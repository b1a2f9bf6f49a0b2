declare module 'hpack.js' {
  interface Decoder {
    readonly buffer: { peekUInt8(): number; skip(bytes: number): void };
    push(bytes: Buffer): void;
    isEmpty(): boolean;
    decodeBit(): 0 | 1;
    decodeInt(): number;
    decodeStr(): ArrayLike<number>;
  }

  interface Table {
    lookup(index: number): { readonly name: string; readonly value: string };
    add(name: string, value: string, nameBytes: number, valueBytes: number): void;
    updateSize(bytes: number): void;
  }

  const hpack: {
    readonly decoder: { create(): Decoder };
    readonly table: { create(options: { maxSize: number }): Table };
    readonly utils: { stringify(bytes: ArrayLike<number>): string };
  };
  export default hpack;
}
