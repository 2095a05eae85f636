import type { GuestSql } from './sql-object.ts';
import type { SqlOperation } from './sql-protocol.ts';
import { SqlStores } from './sql-stores.ts';

export { GuestSql } from './sql-object.ts';

/** The Worker in the local process that holds the guests' SQL stores. */
export default {
  async fetch(request: Request, env: { GUEST_SQL: DurableObjectNamespace<GuestSql> }): Promise<Response> {
    const { name, operation } = await request.json<{ name: string; operation: SqlOperation }>();
    return Response.json(await new SqlStores(env.GUEST_SQL).perform(name, operation));
  },
};
