import { messageOf } from '#core/errors.ts';
import type { GuestSql } from './sql-object.ts';

export { GuestSql } from './sql-object.ts';

/** The Worker in the local process that holds the guests' SQL stores. */
export default {
  async fetch(request: Request, env: { GUEST_SQL: DurableObjectNamespace<GuestSql> }): Promise<Response> {
    const { name, operation } = await request.json<{ name: string; operation: object }>();
    // A statement that ends its own transaction, such as INSERT OR ROLLBACK, resets the object.
    const reply = await env.GUEST_SQL.getByName(name)
      .perform(name, JSON.stringify(operation))
      .catch((error) => JSON.stringify({ error: messageOf(error) }));
    return new Response(reply);
  },
};
