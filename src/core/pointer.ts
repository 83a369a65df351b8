/** JSON Pointers (RFC 6901): "" is the root. */
export function childPointer(pointer: string, key: string | number): string {
  const needsEscapes = typeof key === 'string' && /[~/]/.test(key);
  return `${pointer}/${needsEscapes ? key.replaceAll('~', '~0').replaceAll('/', '~1') : key}`;
}

export function pointerKeys(pointer: string): string[] {
  return pointer
    .split('/')
    .slice(1)
    .map((key) => key.replaceAll('~1', '/').replaceAll('~0', '~'));
}

/** Follows own properties only, so that `/constructor` finds nothing. */
export function valueAt(root: unknown, pointer: string): unknown {
  let value = root;
  for (const key of pointerKeys(pointer)) {
    if (typeof value !== 'object' || value === null || !Object.hasOwn(value, key)) return undefined;
    value = (value as Record<string, unknown>)[key];
  }
  return value;
}
