PRAGMA application_id = 1801809441;
PRAGMA user_version = 4;
BEGIN TRANSACTION;
CREATE TABLE activity (
            time REAL NOT NULL, kind TEXT NOT NULL, name TEXT NOT NULL, root TEXT NOT NULL,
            conversation TEXT NOT NULL, surface TEXT NOT NULL, outcome TEXT NOT NULL, ms REAL NOT NULL,
            tokens INTEGER NOT NULL, arguments TEXT NOT NULL, message TEXT NOT NULL, source TEXT NOT NULL,
            "before" INTEGER NOT NULL, "after" INTEGER NOT NULL, project TEXT NOT NULL
        );
CREATE TABLE advice (project TEXT PRIMARY KEY, text TEXT NOT NULL, expires REAL NOT NULL);
CREATE TABLE journal_files (opening BLOB PRIMARY KEY, bytes INTEGER NOT NULL);
CREATE TABLE memories (
            id INTEGER PRIMARY KEY AUTOINCREMENT, kind TEXT NOT NULL, text TEXT NOT NULL,
            created TEXT NOT NULL, updated TEXT NOT NULL
        );
INSERT INTO "memories" VALUES(1,'plan','Add vouchers','2026-12-29T22:19:47Z','2026-12-29T22:19:47Z');
CREATE TABLE note_places (
            id INTEGER PRIMARY KEY, note INTEGER NOT NULL REFERENCES notes ON DELETE CASCADE,
            path TEXT NOT NULL, kind TEXT NOT NULL, name TEXT NOT NULL, shape TEXT NOT NULL,
            UNIQUE (note, path, kind, name)
        );
INSERT INTO "note_places" VALUES(1,1,'shop/cart.py','method','Cart.total','{"digests":["cca0a7cc023e8669","cca0a7cc023e8669"],"body":3023613894,"header":"90e69bb69254a999","overload":0,"size":12,"sketch":[595022058,2372197118,2390866550,2713789778,2812165903,3072042744],"landmarks":[],"rivals":[]}');
INSERT INTO "note_places" VALUES(2,2,'shop/cart.py','file','','{"digests":["fc0998683e6539f0","fc0998683e6539f0"],"body":0,"header":"e4a6a0577479b2b4","overload":0,"size":15,"sketch":[214229345,316538556,333576514,595022058,1562038807,1684957144,2068527459,2114240631,2372197118,2390866550,2487877747,2606061933,2713789778,2812165903,2832087020,2878416777,3072042744,3253989251,3257917790,3292439634,3981121951,4149252505],"landmarks":["Cart"],"rivals":[1319337158]}');
CREATE TABLE notes (
            id INTEGER PRIMARY KEY AUTOINCREMENT, text TEXT NOT NULL, author TEXT NOT NULL,
            created TEXT NOT NULL, digests TEXT NOT NULL
        );
INSERT INTO "notes" VALUES(1,'Rounds down, «always»','payments','2026-12-29T22:19:46Z','["cca0a7cc023e8669","cca0a7cc023e8669"]');
INSERT INTO "notes" VALUES(2,'Prices are in cents','','2026-12-29T22:19:47Z','["fc0998683e6539f0","fc0998683e6539f0"]');
CREATE TABLE quiz_checks (id TEXT PRIMARY KEY, opened REAL NOT NULL, record TEXT NOT NULL);
CREATE TABLE quiz_log (
            id INTEGER PRIMARY KEY, time REAL NOT NULL, event TEXT NOT NULL, detail TEXT NOT NULL,
            until REAL NOT NULL
        );
INSERT INTO "quiz_log" VALUES(1,1.7985827910662560463e+09,'snoozed','for 1m',1.79858285106579089164e+09);
CREATE TABLE verdicts (
            kind TEXT NOT NULL, subject TEXT NOT NULL, answer TEXT NOT NULL, model TEXT NOT NULL,
            created TEXT NOT NULL, PRIMARY KEY (kind, subject)
        ) WITHOUT ROWID;
CREATE INDEX activity_by_time ON activity (time);
DELETE FROM "sqlite_sequence";
INSERT INTO "sqlite_sequence" VALUES('notes',2);
INSERT INTO "sqlite_sequence" VALUES('memories',1);
COMMIT;
