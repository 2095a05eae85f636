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
