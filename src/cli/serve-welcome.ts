import { relative } from 'node:path';
import type { Config } from '../core/config.ts';
import { adminTokenFile } from '../server/admin-token.ts';
import type { Gateway } from '../server/gateway.ts';

/** What a person sees at start-up. It says where the admin token is, and never shows it. */
export function welcome({ url, parts }: Gateway, { file, adminToken, dataFolder, upstreams }: Config): string {
  const tokenFile = relative(process.cwd(), adminTokenFile(dataFolder));
  const token = adminToken === undefined ? `$(cat '${tokenFile}')` : '$CALLGATE_ADMIN_TOKEN';
  const { keys, registry } = parts;
  const example = registry.definition('example_get_weather')
    ? "    -H 'x-callgate-tools: example_get_weather' \\\n"
    : '';
  const firstKey = `Every request needs a Callgate key, and there is none yet. Create the first:

  curl ${url}/admin/keys -H "authorization: Bearer ${token}" \\
    -H 'content-type: application/json' -d '{"name":"my-app"}'`;

  // The variable counts only where the file lists no upstreams.
  const ollama = `
With Ollama, start it like this and ask for a model that you have pulled, such as qwen3:

  CALLGATE_UPSTREAM=http://127.0.0.1:11434/v1 ${process.env.npm_lifecycle_event === 'start' ? 'npm start' : 'callgate serve'}
`;

  return `
Callgate is listening on ${url}. Set your SDK's base URL to ${url}/v1 (Anthropic's: without /v1).

  Config      ${file ?? `none (no callgate.yaml in ${process.cwd()})`}
  Upstreams   ${upstreams.map((upstream) => upstream.url).join(', ')}
  Tools       ${registry.catalog.tools.size} registered
  Dashboard   ${url}/ui
  Admin API   ${url}/docs, with the token ${token}
${keys.required && !keys.usable ? `\n${firstKey}\n` : ''}
With OpenAI:

  curl ${url}/v1/chat/completions \\
    -H "authorization: Bearer $${keys.required ? 'CALLGATE_KEY' : 'OPENAI_API_KEY'}" -H 'content-type: application/json' \\
${example}    -d '{"model":"gpt-4o-mini","messages":[{"role":"user","content":"What is the weather in Oslo?"}]}'
${upstreams[0]?.name === 'default' ? ollama : ''}`;
}
