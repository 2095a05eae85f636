-- Keeps run_totals in step with runs. Inserting a run into this view adds it `sign` times.
CREATE VIEW run_tally (sign, created_at, kind, title, model, fault, verdict, reason, ms) AS
SELECT 0, created_at, kind, title, model, fault, verdict, reason, ms FROM runs WHERE false;
--> statement-breakpoint
CREATE TRIGGER run_tally_insert INSTEAD OF INSERT ON run_tally WHEN new.verdict IS NOT NULL BEGIN
  INSERT INTO run_totals (facet, day, value, verdict, runs, ms)
  SELECT key, date(new.created_at / 1000, 'unixepoch'), value, new.verdict, new.sign, new.sign * coalesce(new.ms, 0)
  FROM json_each(json_object(
    'kind', new.kind,
    'reason', new.reason,
    'model', iif(new.kind = 'heal', coalesce(new.model, 'none'), NULL),
    'scenario', iif(new.kind = 'heal', new.title, NULL),
    'fault', new.fault))
  WHERE value IS NOT NULL
  ON CONFLICT DO UPDATE SET runs = runs + excluded.runs, ms = ms + excluded.ms;
END;
--> statement-breakpoint
CREATE TRIGGER run_totals_emptied AFTER UPDATE ON run_totals WHEN new.runs = 0 BEGIN
  DELETE FROM run_totals WHERE rowid = new.rowid;
END;
--> statement-breakpoint
CREATE TRIGGER run_totals_insert AFTER INSERT ON runs BEGIN
  INSERT INTO run_tally VALUES (1, new.created_at, new.kind, new.title, new.model, new.fault, new.verdict, new.reason, new.ms);
END;
--> statement-breakpoint
CREATE TRIGGER run_totals_update AFTER UPDATE OF created_at, kind, title, model, fault, verdict, reason, ms ON runs BEGIN
  INSERT INTO run_tally VALUES
    (-1, old.created_at, old.kind, old.title, old.model, old.fault, old.verdict, old.reason, old.ms),
    (1, new.created_at, new.kind, new.title, new.model, new.fault, new.verdict, new.reason, new.ms);
END;
--> statement-breakpoint
CREATE TRIGGER run_totals_delete AFTER DELETE ON runs BEGIN
  INSERT INTO run_tally VALUES (-1, old.created_at, old.kind, old.title, old.model, old.fault, old.verdict, old.reason, old.ms);
END;
--> statement-breakpoint
INSERT INTO run_tally SELECT 1, created_at, kind, title, model, fault, verdict, reason, ms FROM runs;
