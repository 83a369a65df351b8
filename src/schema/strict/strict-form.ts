import { exactText } from '../exact-text.ts';
import { SchemaGraph } from '../graph.ts';
import { DIALECTS, Inexpressible, type StrictProvider } from './dialects.ts';
import { StrictWriter } from './writer.ts';

export { dropAbsentNulls } from './nulls.ts';

/**
 * The schema as a provider's strict mode takes it, or undefined if that mode cannot express it. Among declared
 * properties the form accepts at least what the schema does; the constraints that it drops go into descriptions.
 */
export function strictForm(
  schemaText: string,
  provider: StrictProvider,
): { schemaText: string; nullMeansAbsent: boolean } | undefined {
  const writer = new StrictWriter(DIALECTS[provider]);
  try {
    const schema = writer.write(new SchemaGraph().read(schemaText));
    return { schemaText: exactText(schema), nullMeansAbsent: writer.nullMeansAbsent };
  } catch (error) {
    if (error instanceof Inexpressible) return undefined;
    throw error;
  }
}
