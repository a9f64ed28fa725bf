PRAGMA application_id = 1801809441;
PRAGMA user_version = 4;
BEGIN TRANSACTION;
CREATE TABLE activity (
            time REAL NOT NULL, kind TEXT NOT NULL, name TEXT NOT NULL, root TEXT NOT NULL,
            conversation TEXT NOT NULL, surface TEXT NOT NULL, outcome TEXT NOT NULL, ms REAL NOT NULL,
            tokens INTEGER NOT NULL, arguments TEXT NOT NULL, message TEXT NOT NULL, source TEXT NOT NULL,
            "before" INTEGER NOT NULL, "after" INTEGER NOT NULL, project TEXT NOT NULL
        );
INSERT INTO "activity" VALUES(1.79858278656815814972e+09,'call','note add','<place>/project','','cli','ok',267.12,76,'ref text author','','',0,0,'<place>/project');
INSERT INTO "activity" VALUES(1.79858278708017706873e+09,'call','note add','<place>/project','','cli','ok',109.21,65,'ref text','','',0,0,'<place>/project');
INSERT INTO "activity" VALUES(1.79858278748048973079e+09,'call','memory add','<place>/project','','cli','ok',42.66,33,'text kind','','',0,0,'<place>/project');
INSERT INTO "activity" VALUES(1.7985827885395591259e+09,'call','memory add','<place>/project','','cli','ok',332.18,34,'text kind scope','','',0,0,'<place>/project');
INSERT INTO "activity" VALUES(1.79858278997729563713e+09,'call','workspace add','<place>/project','','cli','ok',18.72,20,'name','','',0,0,'<place>/project');
INSERT INTO "activity" VALUES(1.79858279032032442089e+09,'call','project add','<place>/project','','cli','ok',28.85,27,'name','','',0,0,'<place>/project');
INSERT INTO "activity" VALUES(1.79858279066506028176e+09,'call','repo add','<place>/project','','cli','ok',14.66,33,'paths project','','',0,0,'<place>/project');
INSERT INTO "activity" VALUES(1.79858279108152103423e+09,'call','quiz snooze','<place>/project','','cli','ok',16.51,9,'duration','','',0,0,'<place>/project');
CREATE TABLE advice (project TEXT PRIMARY KEY, text TEXT NOT NULL, expires REAL NOT NULL);
CREATE TABLE journal_files (opening BLOB PRIMARY KEY, bytes INTEGER NOT NULL);
INSERT INTO "journal_files" VALUES(X'7B2274696D65223A313739383538323738362E353638313538312C226B696E64',1459);
CREATE TABLE memories (
            id INTEGER PRIMARY KEY AUTOINCREMENT, kind TEXT NOT NULL, text TEXT NOT NULL,
            created TEXT NOT NULL, updated TEXT NOT NULL
        );
INSERT INTO "memories" VALUES(1,'preference','Short commits','2026-12-29T22:19:48Z','2026-12-29T22:19:48Z');
CREATE TABLE note_places (
            id INTEGER PRIMARY KEY, note INTEGER NOT NULL REFERENCES notes ON DELETE CASCADE,
            path TEXT NOT NULL, kind TEXT NOT NULL, name TEXT NOT NULL, shape TEXT NOT NULL,
            UNIQUE (note, path, kind, name)
        );
CREATE TABLE notes (
            id INTEGER PRIMARY KEY AUTOINCREMENT, text TEXT NOT NULL, author TEXT NOT NULL,
            created TEXT NOT NULL, digests TEXT NOT NULL
        );
CREATE TABLE quiz_checks (id TEXT PRIMARY KEY, opened REAL NOT NULL, record TEXT NOT NULL);
CREATE TABLE quiz_log (
            id INTEGER PRIMARY KEY, time REAL NOT NULL, event TEXT NOT NULL, detail TEXT NOT NULL,
            until REAL NOT NULL
        );
CREATE TABLE verdicts (
            kind TEXT NOT NULL, subject TEXT NOT NULL, answer TEXT NOT NULL, model TEXT NOT NULL,
            created TEXT NOT NULL, PRIMARY KEY (kind, subject)
        ) WITHOUT ROWID;
CREATE INDEX activity_by_time ON activity (time);
DELETE FROM "sqlite_sequence";
INSERT INTO "sqlite_sequence" VALUES('memories',1);
COMMIT;
