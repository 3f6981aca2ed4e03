// Writes and reads the primitive types of Kafka's protocol.

export class Writer {
  private readonly parts: Buffer[] = [];

  int8(value: number): this {
    return this.integer(value, 1);
  }

  int32(value: number): this {
    return this.integer(value, 4);
  }

  int64(value: bigint): this {
    const bytes = Buffer.alloc(8);
    bytes.writeBigInt64BE(value);
    return this.bytes(bytes);
  }

  string(text: string): this {
    return this.integer(Buffer.byteLength(text), 2).bytes(Buffer.from(text));
  }

  compactString(text: string): this {
    return this.varint(Buffer.byteLength(text) + 1).bytes(Buffer.from(text));
  }

  varint(value: number): this {
    if (value < 0x80) return this.bytes(Buffer.of(value));
    return this.bytes(Buffer.of((value & 0x7f) | 0x80)).varint(value >>> 7);
  }

  bytes(bytes: Buffer): this {
    this.parts.push(bytes);
    return this;
  }

  finish(): Buffer {
    return Buffer.concat(this.parts);
  }

  private integer(value: number, size: number): this {
    const bytes = Buffer.alloc(size);
    bytes.writeIntBE(value, 0, size);
    return this.bytes(bytes);
  }
}

export class Reader {
  private position = 0;

  constructor(private readonly buffer: Buffer) {}

  int16(): number {
    return this.bytes(2).readInt16BE();
  }

  int32(): number {
    return this.bytes(4).readInt32BE();
  }

  int64(): bigint {
    return this.bytes(8).readBigInt64BE();
  }

  /** A null string reads as an empty one. */
  string(): string {
    return this.bytes(Math.max(this.int16(), 0)).toString();
  }

  compactString(): string {
    return this.bytes(Math.max(this.varint() - 1, 0)).toString();
  }

  varint(): number {
    const [byte] = this.bytes(1);
    return byte < 0x80 ? byte : (byte & 0x7f) + 0x80 * this.varint();
  }

  array<T>(readItem: () => T): T[] {
    const items = [];
    for (let left = this.int32(); left > 0; left--) items.push(readItem());
    return items;
  }

  skipTaggedFields(): void {
    for (let left = this.varint(); left > 0; left--) {
      this.varint();
      this.bytes(this.varint());
    }
  }

  bytes(size: number): Buffer {
    if (this.position + size > this.buffer.length) {
      throw new Error("the broker's response is cut short");
    }
    return this.buffer.subarray(this.position, (this.position += size));
  }
}
