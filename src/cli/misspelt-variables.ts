import { VARIABLES } from '../core/config.ts';
import { nearestName } from '../schema/nearest-name.ts';

const PREFIX = 'CALLGATE_';
const KNOWN = Object.keys(VARIABLES).map((name) => name.slice(PREFIX.length));
/** The other commands' variable, those of the tests, and those that Kubernetes sets for services named callgate*. */
const NOT_FOR_SERVE = /^CALLGATE_(?:URL$|TEST_)|_SERVICE_(?:HOST|PORT)|_PORT_\d+_/;

/** A warning for each variable that is ignored, though it resembles one that is read. */
export function misspeltVariables(env: NodeJS.ProcessEnv): string[] {
  return Object.entries(env).flatMap(([name, value]) => {
    if (!name.startsWith(PREFIX) || name in VARIABLES || NOT_FOR_SERVE.test(name)) return [];
    // Kubernetes again: CALLGATE_REDIS_PORT=tcp://10.0.0.1:6379.
    if (!value || (name.endsWith('_PORT') && /^(?:tcp|udp):/.test(value))) return [];
    const meant = nearestName(name.slice(PREFIX.length), KNOWN);
    return meant ? [`The variable ${name} is ignored. Did you mean ${PREFIX}${meant}?`] : [];
  });
}
