import { Client, StreamableHTTPClientTransport, type Transport } from '@modelcontextprotocol/client';
import { StdioClientTransport } from '@modelcontextprotocol/client/stdio';
import { messageOf, UsageError } from '../../core/errors.ts';
import { VERSION } from '../../core/version.ts';
import { type Source, textOf } from './source.ts';

export type McpServer =
  | { readonly url: URL; readonly headers: Record<string, string> }
  /** The process gets `env`, and of ours only the likes of PATH and HOME. */
  | { readonly command: string; readonly args: string[]; readonly env: Record<string, string> };

const MOST_PAGES = 10_000;

/** Lists the server's tools, and calls none. */
export async function readMcpServer(server: McpServer, timeoutSeconds: number): Promise<Source> {
  const client = new Client(
    { name: 'callgate-import', version: VERSION },
    { versionNegotiation: { mode: 'auto' }, listMaxPages: MOST_PAGES },
  );
  const transport = transportTo(server);
  const options = { timeout: timeoutSeconds * 1000 };
  try {
    await client.connect(transport, options);
    const { tools } = client.getServerCapabilities()?.tools
      ? await client.listTools(undefined, options)
      : { tools: [] };
    const entries = tools.map(({ name, title, description, inputSchema: parameters, outputSchema: result }) => ({
      origin: name,
      name,
      read: () => ({ description: textOf(description) ?? textOf(title), parameters, result }),
    }));
    return { title: client.getServerVersion()?.name ?? 'mcp', entries };
  } catch (error) {
    // A URL's path or query may hold a key.
    const [label, cure] =
      'url' in server
        ? [server.url.origin, 'Check that the URL is its Streamable HTTP endpoint, and any --header that it needs.']
        : [server.command, 'Check that the command serves MCP over stdio, and any --env that it needs.'];
    throw new UsageError(`The MCP server ${label} did not list its tools (${messageOf(error)}). ${cure}`);
  } finally {
    await client.close();
    await transport.close();
  }
}

function transportTo(server: McpServer): Transport {
  if ('command' in server) return new StdioClientTransport(server);
  return new StreamableHTTPClientTransport(server.url, { requestInit: { headers: server.headers } });
}
