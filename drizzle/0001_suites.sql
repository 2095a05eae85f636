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
