-- One index answers every list of runs: `words` and `body` hold text to search, and `facets` holds
-- one token for each value that a list can be filtered by. src/db/run-search.ts queries it.
CREATE VIRTUAL TABLE `run_search` USING fts5(`facets`, `words`, `body`, tokenize = 'unicode61 remove_diacritics 2', columnsize = 0);
--> statement-breakpoint
-- Without this, the words of a deleted run would stay in the index until its next merge.
INSERT INTO `run_search` (`run_search`, `rank`) VALUES ('secure-delete', 1);
--> statement-breakpoint
CREATE VIEW `run_search_rows` AS SELECT
	`seq`,
	concat_ws(' ',
		'0verdict' || hex(`verdict`), '0reason' || hex(`reason`), '0kind' || hex(`kind`),
		'0scenario' || hex(`title`), '0model' || hex(coalesce(`model`, 'none')),
		'0fault' || hex(`fault`), '0suite' || hex(`suite_id`),
		strftime('0date%Y 0date%Y%m 0date%Y%m%d', `created_at` / 1000, 'unixepoch'),
		CASE WHEN `shared` AND `status` = 'ended' THEN '0shared' END,
		CASE WHEN `reason` IS NOT NULL THEN '0failure' END
	) AS `facets`,
	concat_ws(' ', `id`, `title`, `agent`, `model`, `verdict`, `reason`, `fault`, `message`) AS `words`
FROM `runs`;
--> statement-breakpoint
CREATE TRIGGER `run_search_insert` AFTER INSERT ON `runs` BEGIN
	INSERT INTO `run_search` (`rowid`, `facets`, `words`) SELECT * FROM `run_search_rows` WHERE `seq` = new.`seq`;
END;
--> statement-breakpoint
CREATE TRIGGER `run_search_update` AFTER UPDATE OF `title`, `suite_id`, `shared`, `created_at`, `verdict` ON `runs` BEGIN
	UPDATE `run_search` SET (`facets`, `words`) = (SELECT `facets`, `words` FROM `run_search_rows` WHERE `seq` = new.`seq`)
	WHERE `rowid` = new.`seq`;
END;
--> statement-breakpoint
CREATE TRIGGER `run_search_delete` AFTER DELETE ON `runs` BEGIN
	DELETE FROM `run_search` WHERE `rowid` = old.`seq`;
END;
