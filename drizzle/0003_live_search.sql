-- Changing a row of run_search takes time in proportion to the whole history, since its old words
-- are erased. So a run enters it once, when it ends, and is in this small twin until then.
CREATE VIRTUAL TABLE `live_search` USING fts5(`facets`, `words`, `body`, tokenize = 'unicode61 remove_diacritics 2', columnsize = 0);
--> statement-breakpoint
INSERT INTO `live_search` (`live_search`, `rank`) VALUES ('secure-delete', 1);
--> statement-breakpoint
INSERT INTO `live_search` (`rowid`, `facets`, `words`)
SELECT * FROM `run_search_rows` WHERE `seq` IN (SELECT `seq` FROM `runs` WHERE `status` <> 'ended');
--> statement-breakpoint
DELETE FROM `run_search` WHERE `rowid` IN (SELECT `seq` FROM `runs` WHERE `status` <> 'ended');
--> statement-breakpoint
-- Hands a run's text to the triggers below, within the batch that ends the run.
CREATE TABLE `search_bodies` (`run_id` text PRIMARY KEY NOT NULL, `body` text NOT NULL) WITHOUT ROWID;
--> statement-breakpoint
DROP TRIGGER `run_search_insert`;
--> statement-breakpoint
DROP TRIGGER `run_search_update`;
--> statement-breakpoint
DROP TRIGGER `run_search_delete`;
--> statement-breakpoint
CREATE TRIGGER `live_search_insert` AFTER INSERT ON `runs` WHEN new.`status` <> 'ended' BEGIN
	INSERT INTO `live_search` (`rowid`, `facets`, `words`) SELECT * FROM `run_search_rows` WHERE `seq` = new.`seq`;
END;
--> statement-breakpoint
CREATE TRIGGER `run_search_insert` AFTER INSERT ON `runs` WHEN new.`status` = 'ended' BEGIN
	INSERT INTO `run_search` (`rowid`, `facets`, `words`, `body`)
	SELECT *, (SELECT `body` FROM `search_bodies` WHERE `run_id` = new.`id`) FROM `run_search_rows` WHERE `seq` = new.`seq`;
	DELETE FROM `search_bodies` WHERE `run_id` = new.`id`;
END;
--> statement-breakpoint
CREATE TRIGGER `run_search_end` AFTER UPDATE OF `status` ON `runs` WHEN new.`status` = 'ended' BEGIN
	DELETE FROM `live_search` WHERE `rowid` = new.`seq`;
	INSERT INTO `run_search` (`rowid`, `facets`, `words`, `body`)
	SELECT *, (SELECT `body` FROM `search_bodies` WHERE `run_id` = new.`id`) FROM `run_search_rows`
	WHERE `seq` = new.`seq` AND old.`status` <> 'ended';
	DELETE FROM `search_bodies` WHERE `run_id` = new.`id`;
END;
--> statement-breakpoint
CREATE TRIGGER `run_search_update` AFTER UPDATE OF `title`, `suite_id`, `shared`, `created_at`, `verdict` ON `runs`
WHEN old.`status` = 'ended' BEGIN
	UPDATE `run_search` SET (`facets`, `words`) = (SELECT `facets`, `words` FROM `run_search_rows` WHERE `seq` = new.`seq`)
	WHERE `rowid` = new.`seq`;
END;
--> statement-breakpoint
CREATE TRIGGER `run_search_delete` AFTER DELETE ON `runs` BEGIN
	DELETE FROM `live_search` WHERE `rowid` = old.`seq`;
	DELETE FROM `run_search` WHERE `rowid` = old.`seq`;
END;
