ALTER TABLE `scenarios` ADD `owner_id` text;--> statement-breakpoint
-- Versions name their author. An account that is younger than the first version has only inherited the name.
UPDATE `scenarios` SET `owner_id` = (
  SELECT `users`.`id` FROM `scenario_versions` AS `first`
  JOIN `users` ON `users`.`name` = `first`.`author` AND `users`.`created_at` <= `first`.`saved_at`
  WHERE `first`.`name` = `scenarios`.`name` AND `first`.`version` = 1
);
