import { drizzle, type DrizzleD1Database } from 'drizzle-orm/d1';

export type Database = DrizzleD1Database;

export function databaseOf(env: Env): Database {
  return drizzle(env.DB);
}
