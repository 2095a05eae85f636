DROP INDEX `passed_runs`;--> statement-breakpoint
ALTER TABLE `runs` ADD `contender` text;--> statement-breakpoint
CREATE INDEX `passed_runs` ON `runs` (`title`,`kind`,`model`,`contender`) WHERE verdict is not null and reason is null;
--> statement-breakpoint
-- As `contenderName` would name the runs so far, which could differ only in agent, model and edit format.
UPDATE `runs` SET `contender` = `agent` || ', '
	|| coalesce(`model`, iif(`agent` = 'auggie', 'its vendor''s model', 'no model'))
	|| iif(`model` IS NOT NULL AND EXISTS (
		SELECT 1 FROM `run_documents` WHERE `run_id` = `runs`.`id` AND `name` = 'receipt'
			AND instr(`json`, ',"editFormat":"replace","conversation":"')
	), ' (edit format replace)', '')
WHERE `kind` <> 'code';
--> statement-breakpoint
DROP TRIGGER `run_totals_insert`;
--> statement-breakpoint
DROP TRIGGER `run_totals_update`;
--> statement-breakpoint
DROP TRIGGER `run_totals_delete`;
--> statement-breakpoint
DROP VIEW `run_tally`;
--> statement-breakpoint
-- Keeps run_totals in step with runs. Inserting a run into this view adds it `sign` times.
CREATE VIEW run_tally (sign, created_at, kind, title, model, contender, fault, verdict, reason, ms) AS
SELECT 0, created_at, kind, title, model, contender, fault, verdict, reason, ms FROM runs WHERE false;
--> statement-breakpoint
CREATE TRIGGER run_tally_insert INSTEAD OF INSERT ON run_tally WHEN new.verdict IS NOT NULL BEGIN
  INSERT INTO run_totals (facet, day, value, verdict, runs, ms)
  SELECT key, date(new.created_at / 1000, 'unixepoch'), value, new.verdict, new.sign, new.sign * coalesce(new.ms, 0)
  FROM json_each(json_object(
    'kind', new.kind,
    'reason', new.reason,
    'model', iif(new.kind = 'heal', coalesce(new.model, 'none'), NULL),
    'contender', iif(new.kind = 'heal', new.contender, NULL),
    'scenario', iif(new.kind = 'heal', new.title, NULL),
    'fault', new.fault))
  WHERE value IS NOT NULL
  ON CONFLICT DO UPDATE SET runs = runs + excluded.runs, ms = ms + excluded.ms;
END;
--> statement-breakpoint
CREATE TRIGGER run_totals_insert AFTER INSERT ON runs BEGIN
  INSERT INTO run_tally VALUES (1, new.created_at, new.kind, new.title, new.model, new.contender, new.fault, new.verdict, new.reason, new.ms);
END;
--> statement-breakpoint
CREATE TRIGGER run_totals_update AFTER UPDATE OF created_at, kind, title, model, contender, fault, verdict, reason, ms ON runs BEGIN
  INSERT INTO run_tally VALUES
    (-1, old.created_at, old.kind, old.title, old.model, old.contender, old.fault, old.verdict, old.reason, old.ms),
    (1, new.created_at, new.kind, new.title, new.model, new.contender, new.fault, new.verdict, new.reason, new.ms);
END;
--> statement-breakpoint
CREATE TRIGGER run_totals_delete AFTER DELETE ON runs BEGIN
  INSERT INTO run_tally VALUES (-1, old.created_at, old.kind, old.title, old.model, old.contender, old.fault, old.verdict, old.reason, old.ms);
END;
--> statement-breakpoint
INSERT INTO run_totals (facet, day, value, verdict, runs, ms)
SELECT 'contender', date(created_at / 1000, 'unixepoch'), contender, verdict, count(*), coalesce(sum(ms), 0)
FROM runs WHERE kind = 'heal' AND verdict IS NOT NULL GROUP BY 2, 3, 4;
--> statement-breakpoint
DROP VIEW `run_search_rows`;
--> statement-breakpoint
CREATE VIEW `run_search_rows` AS SELECT
	`seq`,
	concat_ws(' ',
		'0verdict' || hex(`verdict`), '0reason' || hex(`reason`), '0kind' || hex(`kind`),
		'0scenario' || hex(`title`), '0model' || hex(coalesce(`model`, 'none')), '0contender' || hex(`contender`),
		'0fault' || hex(`fault`), '0suite' || hex(`suite_id`),
		strftime('0date%Y 0date%Y%m 0date%Y%m%d', `created_at` / 1000, 'unixepoch'),
		iif(`shared` AND `status` = 'ended', '0shared', NULL),
		iif(`reason` IS NOT NULL, '0failure', NULL)
	) AS `facets`,
	concat_ws(' ', `id`, `title`, coalesce(`contender`, `agent`), `model`, `verdict`, `reason`, `fault`, `message`) AS `words`
FROM `runs`;
--> statement-breakpoint
-- The index is made afresh, as changing its rows one by one takes time in the square of their number.
-- Each heal run gains the failing cases of its checks, and its witness, unless its receipt is stored in parts.
INSERT INTO `search_bodies` (`run_id`, `body`)
SELECT `runs`.`id`, concat_ws(char(10), `run_search`.`body`, (
	SELECT substr(group_concat(DISTINCT substr(concat_ws(' ',
		`documents`.`json` ->> '$.scenario.export', `cases`.`value` -> '$.args',
		`cases`.`value` ->> '$.actual.status', `cases`.`value` -> '$.actual.value',
		`cases`.`value` ->> '$.actual.name', `cases`.`value` ->> '$.actual.message',
		'expected', `cases`.`value` -> '$.expected.expect', `cases`.`value` -> '$.expected.throws'), 1, 2000)), 1, 60000)
	FROM (
		SELECT `failures`.`value`
		FROM json_each(`documents`.`json`, '$.checks') AS `checks`, json_each(`checks`.`value`, '$.visible.failures') AS `failures`
		UNION ALL
		SELECT `documents`.`json` ->> '$.overfit.witness'
	) AS `cases`
	WHERE `cases`.`value` IS NOT NULL
))
FROM `runs`
JOIN `run_search` ON `run_search`.`rowid` = `runs`.`seq`
LEFT JOIN `run_documents` AS `documents` ON `documents`.`run_id` = `runs`.`id` AND `documents`.`name` = 'receipt'
	AND `documents`.`part` = 0 AND `runs`.`kind` = 'heal' AND json_valid(`documents`.`json`);
--> statement-breakpoint
DROP TABLE `run_search`;
--> statement-breakpoint
CREATE VIRTUAL TABLE `run_search` USING fts5(`facets`, `words`, `body`, tokenize = 'unicode61 remove_diacritics 2', columnsize = 0);
--> statement-breakpoint
INSERT INTO `run_search` (`run_search`, `rank`) VALUES ('secure-delete', 1);
--> statement-breakpoint
INSERT INTO `run_search` (`rowid`, `facets`, `words`, `body`)
SELECT `run_search_rows`.*, `search_bodies`.`body`
FROM `run_search_rows` JOIN `runs` USING (`seq`) JOIN `search_bodies` ON `search_bodies`.`run_id` = `runs`.`id`
ORDER BY `seq`;
--> statement-breakpoint
DELETE FROM `search_bodies`;
--> statement-breakpoint
DELETE FROM `live_search`;
--> statement-breakpoint
INSERT INTO `live_search` (`rowid`, `facets`, `words`)
SELECT * FROM `run_search_rows` WHERE `seq` IN (SELECT `seq` FROM `runs` WHERE `status` <> 'ended');
