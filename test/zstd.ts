const LARGEST_BLOCK = 128 * 1024;
const MAGIC = [0x28, 0xb5, 0x2f, 0xfd];
const WINDOW_OF_2_MIB = 11 << 3;

/** One frame of raw blocks (RFC 8878), since Node 20 cannot write zstd. */
export function zstdFrame(text: string): Buffer {
  const content = Buffer.from(text);
  const parts = [Buffer.from([...MAGIC, 0, WINDOW_OF_2_MIB])];
  for (let start = 0; start < content.length; start += LARGEST_BLOCK) {
    const block = content.subarray(start, start + LARGEST_BLOCK);
    const header = Buffer.alloc(3);
    header.writeUIntLE((block.length << 3) | Number(start + block.length === content.length), 0, 3);
    parts.push(header, block);
  }
  return Buffer.concat(parts);
}
