const { port1: nowhere } = new MessageChannel();
nowhere.close();

/**
 * Frees a buffer's memory now, by transferring it to a closed port, and leaves the buffer empty. Left to the collector,
 * every 64 MiB of such memory starts a collection of the whole heap. A buffer that shares its memory is left alone.
 */
export function freeBuffer({ buffer, length }: Buffer): void {
  if (length === buffer.byteLength) nowhere.postMessage(undefined, [buffer as ArrayBuffer]);
}
