import { hash } from 'node:crypto';

export function digest(content: string | Buffer): string {
  return hash('sha256', content, 'base64url');
}
