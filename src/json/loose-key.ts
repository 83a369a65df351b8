/** As loose as any parser's matching of keys: Go's takes "uſer_ID" for "user_id". */
export function looseKey(key: string): string {
  if (/^\w*$/.test(key)) return key.toLowerCase().replaceAll('_', '');
  return key
    .normalize('NFKC')
    .toUpperCase()
    .toLowerCase()
    .replace(/[^\p{L}\p{N}]/gu, '');
}
