import { integer, sqliteTable, text } from 'drizzle-orm/sqlite-core';

export const users = sqliteTable('users', {
  id: text().primaryKey(),
  name: text().notNull(),
  role: text({ enum: ['admin', 'member'] }).notNull(),
  createdAt: integer('created_at').notNull(),
});

export const sessions = sqliteTable('sessions', {
  /** The SHA-256 of the cookie. */
  id: text().primaryKey(),
  userId: text('user_id')
    .notNull()
    .references(() => users.id, { onDelete: 'cascade' }),
  expiresAt: integer('expires_at').notNull(),
});

export const signInLinks = sqliteTable('sign_in_links', {
  /** The SHA-256 of the link's token. */
  id: text().primaryKey(),
  expiresAt: integer('expires_at').notNull(),
});
