PRAGMA application_id = 1801809441;
PRAGMA user_version = 1;
BEGIN TRANSACTION;
CREATE TABLE projects (
            workspace TEXT NOT NULL REFERENCES workspaces ON DELETE CASCADE, name TEXT NOT NULL,
            PRIMARY KEY (workspace, name)
        );
INSERT INTO "projects" VALUES('shops','default');
INSERT INTO "projects" VALUES('shops','front');
CREATE TABLE repositories (
            workspace TEXT NOT NULL, project TEXT NOT NULL, name TEXT NOT NULL, root TEXT NOT NULL,
            PRIMARY KEY (workspace, name), UNIQUE (workspace, root),
            FOREIGN KEY (workspace, project) REFERENCES projects ON DELETE CASCADE
        );
INSERT INTO "repositories" VALUES('shops','front','project','<place>/project');
CREATE TABLE workspaces (name TEXT PRIMARY KEY, is_active INTEGER NOT NULL);
INSERT INTO "workspaces" VALUES('shops',1);
COMMIT;
