import { repository } from "../../api/live";
import type { Result } from "../../api/types";
import { Kind } from "../../components/badges";
import { Page, Panel } from "../../components/layout";
import { hrefOfPlace } from "../../components/links";
import { Rows } from "../../components/lists";
import { counted, short, someOf } from "../../components/words";
import { hrefOf } from "../../shell/router";
import { Crumbs } from "./Crumbs";
import { Documents } from "./surroundings";
import { Imports } from "./ties";

const NAMES_SHOWN = 6;

export function Folder({ outline }: { outline: Result<"outline"> }) {
  const { path } = outline;
  const isRoot = path === "./";
  const entries = [
    ...outline.folders.map((folder) => ({
      kind: "folder",
      path: folder.path.replace(/\/?$/, "/"),
      size: counted(folder.files, "file"),
      detail: "",
    })),
    ...outline.files.map((file) => ({
      kind: "file",
      path: file.path,
      size: file.skipped || counted(file.lines, "line"),
      detail: someOf(file.names, NAMES_SHOWN),
    })),
  ];
  const size = (
    <a href={hrefOf("/hotspots", { view: "tokens", path: isRoot ? "" : path })}>
      {counted(outline.lines, "line")}, {short(outline.tokens)} tokens
    </a>
  );
  return (
    <Page
      title={isRoot ? (repository.value?.folder ?? "") : path}
      summary={!isRoot && <Crumbs path={path} />}
    >
      <div class={isRoot ? "stack" : "columns with-side"}>
        <Panel title="Contents" aside={size}>
          <Rows items={entries} empty="It holds no file that ken reads.">
            {(entry) => (
              <>
                <Kind kind={entry.kind} />
                <a class="name" href={hrefOfPlace(entry.path)}>
                  {isRoot ? entry.path : entry.path.slice(path.length)}
                </a>
                <span class="place">{entry.size}</span>
                {entry.detail && <span class="detail">{entry.detail}</span>}
              </>
            )}
          </Rows>
        </Panel>
        {!isRoot && (
          <div class="stack">
            <Imports of={path} reverse />
            <Imports of={path} />
            <Documents of={path} />
          </div>
        )}
      </div>
    </Page>
  );
}
