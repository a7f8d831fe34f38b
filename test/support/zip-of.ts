import { buffer } from 'node:stream/consumers';
import { ZipFile } from 'yazl';

export function zipOf(entries: Record<string, string | Buffer>, options = {}) {
  const zip = new ZipFile();
  for (const [name, content] of Object.entries(entries)) zip.addBuffer(Buffer.from(content), name, options);
  zip.end({ forceZip64Format: false, comment: '', ...options });
  return buffer(zip.outputStream);
}
