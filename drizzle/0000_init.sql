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
CREATE UNIQUE INDEX `api_tokens_token_hash_unique` ON `api_tokens` (`token_hash`);--> statement-breakpoint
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
CREATE UNIQUE INDEX `invitations_token_hash_unique` ON `invitations` (`token_hash`);--> statement-breakpoint
CREATE TABLE `rate_limits` (
	`key` text PRIMARY KEY NOT NULL,
	`count` integer NOT NULL,
	`resets_at` integer NOT NULL
);
--> statement-breakpoint
CREATE TABLE `sessions` (
	`id` text PRIMARY KEY NOT NULL,
	`user_id` text NOT NULL,
	`expires_at` integer NOT NULL,
	`recovery_until` integer DEFAULT 0 NOT NULL,
	FOREIGN KEY (`user_id`) REFERENCES `users`(`id`) ON UPDATE no action ON DELETE cascade
);
--> statement-breakpoint
CREATE TABLE `sign_in_links` (
	`id` text PRIMARY KEY NOT NULL,
	`expires_at` integer NOT NULL,
	`user_id` text,
	`created_by` text,
	FOREIGN KEY (`user_id`) REFERENCES `users`(`id`) ON UPDATE no action ON DELETE cascade,
	FOREIGN KEY (`created_by`) REFERENCES `users`(`id`) ON UPDATE no action ON DELETE cascade
);
--> statement-breakpoint
CREATE TABLE `users` (
	`id` text PRIMARY KEY NOT NULL,
	`name` text NOT NULL,
	`role` text NOT NULL,
	`created_at` integer NOT NULL,
	`login` text,
	`password_hash` text
);
--> statement-breakpoint
CREATE UNIQUE INDEX `users_login_unique` ON `users` (`login`);--> statement-breakpoint
CREATE TABLE `run_documents` (
	`run_id` text NOT NULL,
	`name` text NOT NULL,
	`part` integer NOT NULL,
	`json` text NOT NULL,
	PRIMARY KEY(`run_id`, `name`, `part`),
	FOREIGN KEY (`run_id`) REFERENCES `runs`(`id`) ON UPDATE no action ON DELETE cascade,
	CONSTRAINT "fits_a_row" CHECK(length(cast("run_documents"."json" as blob)) < 1900000)
);
--> statement-breakpoint
CREATE TABLE `runs` (
	`seq` integer PRIMARY KEY AUTOINCREMENT NOT NULL,
	`id` text NOT NULL,
	`kind` text NOT NULL,
	`title` text NOT NULL,
	`status` text NOT NULL,
	`agent` text NOT NULL,
	`model` text,
	`owner_id` text,
	`suite_id` text,
	`shared` integer DEFAULT false NOT NULL,
	`created_at` integer NOT NULL,
	`verdict` text,
	`reason` text,
	`message` text,
	`fault` text,
	`ms` integer,
	`input_tokens` integer,
	`output_tokens` integer,
	`cost_usd` real
);
--> statement-breakpoint
CREATE UNIQUE INDEX `runs_id_unique` ON `runs` (`id`);--> statement-breakpoint
CREATE INDEX `runs_by_time` ON `runs` (`created_at`);--> statement-breakpoint
CREATE INDEX `runs_by_status` ON `runs` (`status`);--> statement-breakpoint
CREATE INDEX `runs_by_suite` ON `runs` (`suite_id`);--> statement-breakpoint
CREATE INDEX `runs_by_title` ON `runs` (`title`);--> statement-breakpoint
CREATE INDEX `passed_runs` ON `runs` (`title`,`kind`,`model`) WHERE verdict is not null and reason is null;--> statement-breakpoint
CREATE TABLE `scenario_parts` (
	`name` text NOT NULL,
	`version` integer NOT NULL,
	`part` integer NOT NULL,
	`json` text NOT NULL,
	PRIMARY KEY(`name`, `version`, `part`),
	CONSTRAINT "scenario_part_fits_a_row" CHECK(length(cast("scenario_parts"."json" as blob)) < 1900000)
);
--> statement-breakpoint
CREATE TABLE `scenario_versions` (
	`name` text NOT NULL,
	`version` integer NOT NULL,
	`digest` text NOT NULL,
	`author` text,
	`saved_at` integer NOT NULL,
	PRIMARY KEY(`name`, `version`)
);
--> statement-breakpoint
CREATE TABLE `scenarios` (
	`name` text PRIMARY KEY NOT NULL,
	`version` integer NOT NULL,
	`salt` text NOT NULL,
	`prompt` text NOT NULL,
	`fixtures` integer NOT NULL,
	`archived` integer NOT NULL,
	`saved_at` integer NOT NULL
);
--> statement-breakpoint
CREATE TABLE `suites` (
	`seq` integer PRIMARY KEY AUTOINCREMENT NOT NULL,
	`id` text NOT NULL,
	`name` text NOT NULL,
	`owner_id` text,
	`created_at` integer NOT NULL,
	`status` text NOT NULL,
	`contenders` text NOT NULL,
	`sharing` text DEFAULT 'private' NOT NULL,
	`total` integer DEFAULT 0 NOT NULL,
	`healed` integer DEFAULT 0 NOT NULL,
	`failed` integer DEFAULT 0 NOT NULL,
	`errors` integer DEFAULT 0 NOT NULL,
	`cost_usd` real
);
--> statement-breakpoint
CREATE UNIQUE INDEX `suites_id_unique` ON `suites` (`id`);