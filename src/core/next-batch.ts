let batch: Promise<void> | undefined;

/**
 * Resolves once every socket that is ready has been read. Requests that wait here then take each step together,
 * while its code is in the processor's caches. A request that is alone goes on at once.
 */
export function nextBatch(): Promise<void> {
  batch ??= new Promise((resolve) => {
    setImmediate(() => {
      batch = undefined;
      resolve();
    });
  });
  return batch;
}
