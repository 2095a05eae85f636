import { integer, sqliteTable, text } from 'drizzle-orm/sqlite-core';
import { ROLES } from '#core/api/accounts.ts';

export const users = sqliteTable('users', {
  id: text().primaryKey(),
  name: text().notNull(),
  role: text({ enum: ROLES }).notNull(),
  createdAt: integer('created_at').notNull(),
  /** The name as it is compared at sign-in. */
  login: text().unique(),
  /** Null until the first admin sets a password. */
  passwordHash: text('password_hash'),
});

export const sessions = sqliteTable('sessions', {
  /** The SHA-256 of the cookie. */
  id: text().primaryKey(),
  userId: text('user_id')
    .notNull()
    .references(() => users.id, { onDelete: 'cascade' }),
  expiresAt: integer('expires_at').notNull(),
  /** Until when a session that began with a one-time link may set a password without the old one. */
  recoveryUntil: integer('recovery_until').notNull().default(0),
});

export const signInLinks = sqliteTable('sign_in_links', {
  /** The SHA-256 of the link's token. */
  id: text().primaryKey(),
  expiresAt: integer('expires_at').notNull(),
  /** Null leads to the first admin. */
  userId: text('user_id').references(() => users.id, { onDelete: 'cascade' }),
  createdBy: text('created_by').references(() => users.id, { onDelete: 'cascade' }),
});

export const invitations = sqliteTable('invitations', {
  id: text().primaryKey(),
  tokenHash: text('token_hash').notNull().unique(),
  role: text({ enum: ROLES }).notNull(),
  /** Whom it is for, as a reminder. */
  note: text().notNull(),
  createdBy: text('created_by').references(() => users.id, { onDelete: 'cascade' }),
  expiresAt: integer('expires_at').notNull(),
});

export const apiTokens = sqliteTable('api_tokens', {
  id: text().primaryKey(),
  tokenHash: text('token_hash').notNull().unique(),
  userId: text('user_id')
    .notNull()
    .references(() => users.id, { onDelete: 'cascade' }),
  name: text().notNull(),
  createdAt: integer('created_at').notNull(),
  usedAt: integer('used_at'),
});

export const rateLimits = sqliteTable('rate_limits', {
  key: text().primaryKey(),
  count: integer().notNull(),
  resetsAt: integer('resets_at').notNull(),
});
