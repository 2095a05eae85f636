import { StdioServerTransport } from '@modelcontextprotocol/sdk/server/stdio.js';
import { once } from 'node:events';
import { createMcpServer } from '../../mcp/server.ts';
import { withServer } from '../connect.ts';
import type { DataOption } from '../environment.ts';

/** Serves until the client closes standard input. */
export async function mcp(options: DataOption): Promise<void> {
  await withServer(options, async ({ baseUrl, token }) => {
    const server = createMcpServer({ baseUrl, token });
    const closed = once(process.stdin, 'end');
    await server.connect(new StdioServerTransport());
    await closed;
    await server.close();
  });
}
