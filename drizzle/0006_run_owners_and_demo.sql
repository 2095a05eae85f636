CREATE TABLE `scrub_due` (
	`id` integer PRIMARY KEY NOT NULL
);
--> statement-breakpoint
ALTER TABLE `runs` ADD `owner_name` text;--> statement-breakpoint
ALTER TABLE `runs` ADD `in_demo` integer DEFAULT false NOT NULL;
--> statement-breakpoint
-- The audit log still knows the names of members who have been removed.
UPDATE `runs` SET `owner_name` = `names`.`name`
FROM (
	SELECT `id`, `name` FROM `users`
	UNION ALL
	SELECT `actor_id`, `actor` FROM `audit_log` WHERE `seq` IN (
		SELECT max(`seq`) FROM `audit_log` WHERE `actor_id` NOT IN (SELECT `id` FROM `users`) GROUP BY `actor_id`)
) AS `names`
WHERE `names`.`id` = `runs`.`owner_id`;
--> statement-breakpoint
-- An open demo stays with the version that it runs now. Null is the bundled scenario.
UPDATE `preferences` SET `value` = json_set(`value`, '$.version',
	(SELECT `version` FROM `scenarios` WHERE `scenarios`.`name` = `preferences`.`value` ->> 'scenario' AND NOT `archived`))
WHERE `name` = 'demo' AND `value` ->> 'enabled' AND instr(`value` ->> 'scenario', '@') = 0;
--> statement-breakpoint
CREATE TRIGGER `run_scrub_due` AFTER DELETE ON `runs` BEGIN
	INSERT OR IGNORE INTO `scrub_due` VALUES (1);
END;
--> statement-breakpoint
CREATE TRIGGER `suite_scrub_due` AFTER DELETE ON `suites` BEGIN
	INSERT OR IGNORE INTO `scrub_due` VALUES (1);
END;
--> statement-breakpoint
-- For whatever was deleted before now.
INSERT INTO `scrub_due` SELECT 1 FROM `sqlite_sequence` WHERE `name` = 'runs' AND `seq` > 0;
