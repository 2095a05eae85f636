CREATE TABLE `sessions` (
	`id` text PRIMARY KEY NOT NULL,
	`user_id` text NOT NULL,
	`expires_at` integer NOT NULL,
	FOREIGN KEY (`user_id`) REFERENCES `users`(`id`) ON UPDATE no action ON DELETE cascade
);
--> statement-breakpoint
CREATE TABLE `sign_in_links` (
	`id` text PRIMARY KEY NOT NULL,
	`expires_at` integer NOT NULL
);
--> statement-breakpoint
CREATE TABLE `users` (
	`id` text PRIMARY KEY NOT NULL,
	`name` text NOT NULL,
	`role` text NOT NULL,
	`created_at` integer NOT NULL
);
--> statement-breakpoint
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
CREATE INDEX `passed_runs` ON `runs` (`title`,`kind`,`model`) WHERE verdict is not null and reason is null;
