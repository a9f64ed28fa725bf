-- A state.db as version 1 wrote it. Users have such files, so this one never changes.
PRAGMA application_id = 1801809441;
PRAGMA user_version = 1;
BEGIN TRANSACTION;
CREATE TABLE memories (
            id INTEGER PRIMARY KEY AUTOINCREMENT, kind TEXT NOT NULL, text TEXT NOT NULL,
            created TEXT NOT NULL, updated TEXT NOT NULL
        );
INSERT INTO "memories" VALUES(1,'plan','Add vouchers','2026-12-25T11:02:15Z','2026-12-25T11:02:15Z');
CREATE TABLE note_places (
            id INTEGER PRIMARY KEY, note INTEGER NOT NULL REFERENCES notes ON DELETE CASCADE,
            path TEXT NOT NULL, kind TEXT NOT NULL, name TEXT NOT NULL, shape TEXT NOT NULL,
            UNIQUE (note, path, kind, name)
        );
INSERT INTO "note_places" VALUES(1,1,'shop/cart.py','method','Cart.total','{"digests":["cca0a7cc023e8669","cca0a7cc023e8669"],"body":3023613894,"header":"90e69bb69254a999","overload":0,"size":12,"sketch":[595022058,2372197118,2390866550,2713789778,2812165903,3072042744],"landmarks":[],"rivals":[]}');
CREATE TABLE notes (
            id INTEGER PRIMARY KEY AUTOINCREMENT, text TEXT NOT NULL, author TEXT NOT NULL,
            created TEXT NOT NULL, digests TEXT NOT NULL
        );
INSERT INTO "notes" VALUES(1,'In cents','payments','2026-12-25T11:02:15Z','["cca0a7cc023e8669","cca0a7cc023e8669"]');
DELETE FROM "sqlite_sequence";
INSERT INTO "sqlite_sequence" VALUES('notes',1);
INSERT INTO "sqlite_sequence" VALUES('memories',1);
COMMIT;
