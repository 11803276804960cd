// Gives the file's bytes, or the status of a refusal, or nothing if the file is too large.
export async function download(path, mostBytes) {
  // Each part is a name, whatever characters it has, and no redirect may lead to another site.
  const url = "./" + path.split("/").map(encodeURIComponent).join("/");
  const response = await fetch(url, { mode: "same-origin" }).catch(() => {
    throw new Error("the server could not be reached, or sent the request to another site");
  });
  if (!response.ok) return response.status;
  const reader = response.body?.getReader();
  const chunks = [];
  let length = 0;
  while (reader) {
    const { value } = await reader.read().catch(() => {
      throw new Error(`the download was cut short after ${length} bytes`);
    });
    if (!value) break;
    chunks.push(value);
    length += value.length;
    if (length > mostBytes) return void reader.cancel();
  }
  const bytes = new Uint8Array(length);
  chunks.reduce((offset, chunk) => (bytes.set(chunk, offset), offset + chunk.length), 0);
  return bytes;
}
