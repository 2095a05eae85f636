CREATE TABLE `holds` (
	`id` integer PRIMARY KEY AUTOINCREMENT NOT NULL,
	`day` text NOT NULL,
	`model` text NOT NULL,
	`usd` real NOT NULL,
	`tokens` integer NOT NULL,
	`run_id` text,
	`suite_id` text,
	`open_until` integer NOT NULL
);
--> statement-breakpoint
CREATE INDEX `holds_by_day` ON `holds` (`day`);--> statement-breakpoint
CREATE INDEX `holds_by_suite` ON `holds` (`suite_id`);--> statement-breakpoint
CREATE TABLE `saved_contenders` (
	`name` text PRIMARY KEY NOT NULL,
	`contender` text NOT NULL
);
--> statement-breakpoint
ALTER TABLE `spending` ADD `unpriced_tokens` integer DEFAULT 0 NOT NULL;--> statement-breakpoint
INSERT INTO holds (day, model, usd, tokens, open_until)
  SELECT day, model, held_usd, held_tokens, 0 FROM spending WHERE held_tokens > 0;--> statement-breakpoint
UPDATE spending SET unpriced_tokens = tokens
  WHERE usd = 0 AND model NOT IN (
    SELECT model FROM prices WHERE json_extract(price, '$.input') = 0 AND json_extract(price, '$.output') = 0
  );--> statement-breakpoint
UPDATE spending SET unpriced_tokens = min(tokens, (
    SELECT coalesce(sum(input_tokens + output_tokens), 0) FROM runs
    WHERE runs.model = spending.model AND cost_usd IS NULL
      AND created_at >= unixepoch(spending.day) * 1000 AND created_at < unixepoch(spending.day, '+1 day') * 1000
  ))
  WHERE usd > 0;--> statement-breakpoint
ALTER TABLE `spending` DROP COLUMN `held_usd`;--> statement-breakpoint
ALTER TABLE `spending` DROP COLUMN `held_tokens`;--> statement-breakpoint
ALTER TABLE `suites` ADD `scores` text;--> statement-breakpoint
ALTER TABLE `suites` ADD `max_cost_usd` real;--> statement-breakpoint
ALTER TABLE `suites` ADD `spent_usd` real DEFAULT 0 NOT NULL;