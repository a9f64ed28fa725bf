import { useState } from "preact/hooks";
import { type Query, useQuery } from "../api/queries";
import type { Result } from "../api/types";
import { Patch } from "../code/Patch";
import { Badge, LineCounts } from "../components/badges";
import { Picker } from "../components/fields";
import { Figures, Page, Panel } from "../components/layout";
import { PlaceLink } from "../components/links";
import { Rows } from "../components/lists";
import { ChangedSymbol, Findings, ReachedSymbol, TestFiles } from "../components/results";
import { Answer, Empty } from "../components/states";
import { counted, whole } from "../components/words";
import { param } from "../shell/router";

const FILES_AT_ONCE = 40;
// A small change shows its lines at once. A large one is read by its symbols first.
const MOST_LINES_UNFOLDED = 300;

type ChangedFile = Result<"diff">["files"][number];

export default function Change() {
  const base = param("base") || undefined;
  const diff = useQuery("diff", { base });
  const branches = useQuery("git_branches", { limit: 50 }).data?.branches ?? [];
  const others = branches.filter((branch) => !branch.is_current);
  const choices: [string, string][] = [
    ["", "what is not committed"],
    ["HEAD~1", "that, and the last commit"],
    ...others.map(({ name }): [string, string] => [`${name}...`, `this branch since ${name}`]),
  ];
  return (
    <Page title="Change" controls={<Picker name="base" label="Show" choices={choices} />}>
      <Answer query={diff}>
        {({ files }) =>
          files.length ? (
            <Review files={files} base={base} />
          ) : (
            <Empty title="Nothing has changed">
              Edits show here as they are saved. To see a branch, pick it above.
            </Empty>
          )
        }
      </Answer>
    </Page>
  );
}

function Review({ files, base }: { files: ChangedFile[]; base?: string }) {
  const check = useQuery("check", { base });
  const impact = useQuery("impact", { diff: true, base, limit: 200 });
  const tests = useQuery("tests", { diff: true, base, explain: true, limit: 50 });
  const sum = (count: (file: ChangedFile) => number) => files.reduce((total, file) => total + count(file), 0);
  const [added, deleted] = [sum((file) => file.added), sum((file) => file.deleted)];
  const figure = (count?: number) => (count === undefined ? "…" : whole(count));
  const figures = [
    { label: "Files", value: whole(files.length), remark: `+${whole(added)} −${whole(deleted)} lines` },
    { label: "Changed symbols", value: whole(sum((file) => file.symbols.length)) },
    { label: "Symbols reached", value: figure(impact.data?.total), remark: "within two steps" },
    { label: "Findings", value: figure(check.data?.findings.length) },
    { label: "Test files", value: figure(tests.data?.total) },
  ];
  return (
    <>
      <Figures figures={figures} />
      <div class="columns with-side">
        <div class="stack">
          <Files files={files} base={base} isUnfolded={added + deleted <= MOST_LINES_UNFOLDED} />
          <Reach impact={impact} />
        </div>
        <div class="stack">
          <Panel title="Findings" count={check.data?.findings.length}>
            <Answer query={check}>
              {(data) => <Findings {...data} empty="The change breaks nothing." />}
            </Answer>
          </Panel>
          <Panel title="Tests to run" count={tests.data?.total}>
            <Answer query={tests}>{(data) => <TestFiles {...data} />}</Answer>
          </Panel>
          {impact.data && <AlsoConsider impact={impact.data} />}
        </div>
      </div>
    </>
  );
}

function Files({ files, base, isUnfolded }: { files: ChangedFile[]; base?: string; isUnfolded: boolean }) {
  const [count, setCount] = useState(FILES_AT_ONCE);
  return (
    <div class="stack">
      {files.slice(0, count).map((file) => (
        <File key={file.path} file={file} base={base} isUnfolded={isUnfolded} />
      ))}
      {files.length > count && (
        <button type="button" onClick={() => setCount(count + FILES_AT_ONCE)}>
          Show more of the other {counted(files.length - count, "file")}
        </button>
      )}
    </div>
  );
}

function File({ file, base, isUnfolded }: { file: ChangedFile; base?: string; isUnfolded: boolean }) {
  const [choice, choose] = useState<boolean>();
  const showsLines = choice ?? isUnfolded;
  const patch = useQuery("diff", showsLines ? { base, path: file.path, patch: true } : null);
  const aside = (
    <>
      {file.former && `from ${file.former}`}
      <Badge>{file.change}</Badge>
      <LineCounts {...file} />
      <button type="button" class="link" aria-expanded={showsLines} onClick={() => choose(!showsLines)}>
        {showsLines ? "Hide lines" : "Show lines"}
      </button>
    </>
  );
  return (
    <Panel title={file.path} aside={aside}>
      {file.symbols.length > 0 && (
        <Rows items={file.symbols} first={8} empty="">
          {(symbol) => <ChangedSymbol symbol={symbol} />}
        </Rows>
      )}
      <Answer query={patch}>
        {({ hunks }) => {
          const own = hunks.filter(({ path }) => path === file.path);
          return own.length ? <Patch hunks={own} /> : <Empty>No line that ken reads has changed.</Empty>;
        }}
      </Answer>
    </Panel>
  );
}

function Reach({ impact }: { impact: Query<Result<"impact">> }) {
  return (
    <Panel title="What it reaches" count={impact.data?.total}>
      <Answer query={impact}>
        {({ impacted, total }) => (
          <Rows items={impacted} total={total} first={8} empty="Nothing else uses the changed code.">
            {(symbol) => <ReachedSymbol symbol={symbol} />}
          </Rows>
        )}
      </Answer>
    </Panel>
  );
}

function AlsoConsider({ impact: { cochange, documents } }: { impact: Result<"impact"> }) {
  const files = [
    ...documents,
    ...cochange.map(({ path, of, together, commits }) => ({
      path,
      reason: `changed with ${of} in ${together} of ${commits} commits`,
    })),
  ];
  if (!files.length) return null;
  return (
    <Panel title="May need a change too" count={files.length}>
      <Rows items={files} first={5} empty="">
        {({ path, reason }) => (
          <>
            <PlaceLink path={path} />
            <span class="detail">{reason}</span>
          </>
        )}
      </Rows>
    </Panel>
  );
}
