/** The files in the page, by name: an index's size, that index, and then each file in turn. */
export async function unpack(base64: string): Promise<Map<string, Uint8Array<ArrayBuffer>>> {
  // The second way takes half a second longer, and is for older browsers.
  const packed = Uint8Array.fromBase64
    ? new Response(Uint8Array.fromBase64(base64))
    : await fetch(`data:;base64,${base64}`);
  const stream = packed.body?.pipeThrough(new DecompressionStream("gzip"));
  const whole = await new Response(stream).arrayBuffer();
  let at = 4 + new DataView(whole).getUint32(0, true);
  const index: [string, number][] = JSON.parse(new TextDecoder().decode(whole.slice(4, at)));
  const files = new Map<string, Uint8Array<ArrayBuffer>>();
  for (const [name, size] of index) {
    files.set(name, new Uint8Array(whole, at, size));
    at += size;
  }
  return files;
}
