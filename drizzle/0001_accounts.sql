ALTER TABLE `users` ADD `login` text;
--> statement-breakpoint
ALTER TABLE `users` ADD `password_hash` text;
--> statement-breakpoint
CREATE UNIQUE INDEX `users_login_unique` ON `users` (`login`);
--> statement-breakpoint
ALTER TABLE `sessions` ADD `recovery_until` integer DEFAULT 0 NOT NULL;
--> statement-breakpoint
ALTER TABLE `sign_in_links` ADD `user_id` text REFERENCES `users`(`id`) ON DELETE cascade;
--> statement-breakpoint
ALTER TABLE `sign_in_links` ADD `created_by` text REFERENCES `users`(`id`) ON DELETE cascade;
--> statement-breakpoint
CREATE TABLE `audit_log` (
	`seq` integer PRIMARY KEY AUTOINCREMENT NOT NULL,
	`at` integer NOT NULL,
	`actor_id` text,
	`actor` text NOT NULL,
	`request` text NOT NULL,
	`detail` text
);
--> statement-breakpoint
CREATE TABLE `preferences` (
	`name` text PRIMARY KEY NOT NULL,
	`value` text NOT NULL
);
--> statement-breakpoint
CREATE TABLE `prices` (
	`model` text PRIMARY KEY NOT NULL,
	`price` text NOT NULL
);
--> statement-breakpoint
CREATE TABLE `run_totals` (
	`facet` text NOT NULL,
	`day` text NOT NULL,
	`value` text NOT NULL,
	`verdict` text NOT NULL,
	`runs` integer NOT NULL,
	`ms` integer NOT NULL,
	PRIMARY KEY(`facet`, `day`, `value`, `verdict`)
);
--> statement-breakpoint
CREATE TABLE `spending` (
	`day` text NOT NULL,
	`model` text NOT NULL,
	`usd` real DEFAULT 0 NOT NULL,
	`tokens` integer DEFAULT 0 NOT NULL,
	`held_usd` real DEFAULT 0 NOT NULL,
	`held_tokens` integer DEFAULT 0 NOT NULL,
	PRIMARY KEY(`day`, `model`)
);
--> statement-breakpoint
CREATE TABLE `stored_settings` (
	`name` text PRIMARY KEY NOT NULL,
	`encrypted` text NOT NULL
);
--> statement-breakpoint
CREATE TABLE `api_tokens` (
	`id` text PRIMARY KEY NOT NULL,
	`token_hash` text NOT NULL,
	`user_id` text NOT NULL,
	`name` text NOT NULL,
	`created_at` integer NOT NULL,
	`used_at` integer,
	FOREIGN KEY (`user_id`) REFERENCES `users`(`id`) ON UPDATE no action ON DELETE cascade
);
--> statement-breakpoint
CREATE UNIQUE INDEX `api_tokens_token_hash_unique` ON `api_tokens` (`token_hash`);
--> statement-breakpoint
CREATE TABLE `invitations` (
	`id` text PRIMARY KEY NOT NULL,
	`token_hash` text NOT NULL,
	`role` text NOT NULL,
	`note` text NOT NULL,
	`created_by` text,
	`expires_at` integer NOT NULL,
	FOREIGN KEY (`created_by`) REFERENCES `users`(`id`) ON UPDATE no action ON DELETE cascade
);
--> statement-breakpoint
CREATE UNIQUE INDEX `invitations_token_hash_unique` ON `invitations` (`token_hash`);
--> statement-breakpoint
CREATE TABLE `rate_limits` (
	`key` text PRIMARY KEY NOT NULL,
	`count` integer NOT NULL,
	`resets_at` integer NOT NULL
);
