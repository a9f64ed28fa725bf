import { repository } from "../api/live";
import { useQuery } from "../api/queries";
import type { Result } from "../api/types";
import { Badge, Bar } from "../components/badges";
import { Figures, Page, Panel } from "../components/layout";
import { PlaceLink } from "../components/links";
import { Rows, SymbolRow, Table } from "../components/lists";
import { ChangedSymbol, Findings } from "../components/results";
import { Answer } from "../components/states";
import { counted, percent, whole } from "../components/words";
import { hrefOf } from "../shell/router";

const EPOCHS_IN_FEED = 30;

export default function Home() {
  const status = useQuery("status", {});
  const git = useQuery("git_status", {}).data;
  const summary = git?.commit && `${git.branch ?? "No branch"} at ${git.commit.slice(0, 8)}`;
  return (
    <Page title="Home" heading={repository.value?.folder} summary={summary}>
      <Answer query={status}>{(data) => <Size status={data} />}</Answer>
      <div class="columns">
        <div class="stack">
          <Breakage />
          <Feed />
          <Hubs />
        </div>
        <div class="stack">
          {status.data && <Languages status={status.data} />}
          <Flavors />
          {status.data && <Confidence status={status.data} />}
          {status.data && <Gaps status={status.data} />}
        </div>
      </div>
    </Page>
  );
}

function Size({ status }: { status: Result<"status"> }) {
  const lines = status.languages.reduce((sum, language) => sum + language.lines, 0);
  const figures = [
    { label: "Files", value: whole(status.files), remark: counted(lines, "line") },
    { label: "Symbols", value: whole(status.symbols), remark: counted(status.edges, "edge") },
    {
      label: "Resolved calls",
      value: whole(status.calls),
      remark: counted(status.guesses, "guess", "guesses"),
    },
    {
      label: "Confidence",
      value: status.confidence === null ? "–" : percent(status.confidence, 1),
      remark: "mean of resolved calls",
    },
    { label: "On disk", value: `${(status.bytes / 1e6).toFixed(1)} MB`, remark: `epoch ${status.epoch}` },
  ];
  return <Figures figures={figures} />;
}

function Breakage() {
  const check = useQuery("check", {});
  const aside = (
    <a href={hrefOf("/change")}>{check.data && counted(check.data.changed_files, "changed file")}</a>
  );
  return (
    <Panel title="Findings" count={check.data?.findings.length} aside={check.data && aside}>
      <Answer query={check}>
        {({ findings, changed_files }) => (
          <Findings
            findings={findings}
            empty={changed_files ? "The edits break nothing." : "Nothing is edited."}
          />
        )}
      </Answer>
    </Panel>
  );
}

function Feed() {
  const epoch = Math.max(0, (repository.value?.epoch ?? 0) - EPOCHS_IN_FEED);
  const changes = useQuery("changes", { epoch, limit: 200 }, { keepsLast: true });
  return (
    <Panel title="Live changes" count={changes.data?.total} aside="newest first">
      <Answer query={changes}>
        {(data) => (
          <Rows
            items={data.changes.toSorted((one, other) => other.epoch - one.epoch)}
            total={data.total}
            first={8}
            empty="Symbols show here as you or an agent edit them."
          >
            {(symbol) => <ChangedSymbol symbol={symbol} />}
          </Rows>
        )}
      </Answer>
    </Panel>
  );
}

function Hubs() {
  const map = useQuery("map", {});
  return (
    <Panel title="What most code leans on">
      <Answer query={map}>
        {({ symbols }) => (
          <Rows items={symbols} first={10} empty="No symbol is used by another yet.">
            {(symbol) => <SymbolRow symbol={symbol} />}
          </Rows>
        )}
      </Answer>
    </Panel>
  );
}

function Languages({ status: { languages } }: { status: Result<"status"> }) {
  const most = Math.max(1, ...languages.map(({ lines }) => lines));
  return (
    <Panel title="Languages">
      <Table
        label="Languages"
        items={languages.toSorted((one, other) => other.lines - one.lines)}
        first={6}
        empty="There are no files yet."
        columns={[
          { title: "Language", cell: ({ language }) => language },
          { title: "Files", isNumber: true, cell: ({ files }) => whole(files) },
          { title: "Symbols", isNumber: true, cell: ({ symbols }) => whole(symbols) },
          {
            title: "Lines",
            isNumber: true,
            cell: ({ lines }) => [whole(lines), <Bar key={0} share={lines / most} />],
          },
        ]}
      />
    </Panel>
  );
}

function Flavors() {
  const flavors = useQuery("flavors", {});
  return (
    <Panel title="Flavors">
      <Answer query={flavors}>
        {({ packages }) => (
          <Rows
            items={packages.filter((one) => one.flavors.length)}
            first={4}
            empty="No framework is known here."
          >
            {({ path, flavors }) => (
              <>
                {flavors.map(({ title, version, confidence }) => (
                  <span key={title} class="badge cool" title={`${confidence} confidence`}>
                    {title} {version}
                  </span>
                ))}
                <PlaceLink path={path || "."} isQuiet />
              </>
            )}
          </Rows>
        )}
      </Answer>
    </Panel>
  );
}

function Confidence({ status: { rules } }: { status: Result<"status"> }) {
  const most = Math.max(1, ...rules.map(({ calls }) => calls));
  return (
    <Panel title="How calls were resolved">
      <Table
        label="Rules"
        items={rules.filter(({ calls }) => calls).toSorted((one, other) => other.calls - one.calls)}
        first={5}
        empty="No call is resolved."
        columns={[
          { title: "Rule", cell: ({ rule }) => rule },
          { title: "Confidence", isNumber: true, cell: ({ confidence }) => percent(confidence, 1) },
          {
            title: "Calls",
            isNumber: true,
            cell: ({ calls }) => [whole(calls), <Bar key={0} share={calls / most} />],
          },
        ]}
      />
    </Panel>
  );
}

function Gaps({ status }: { status: Result<"status"> }) {
  if (!status.syntax_errors.length) return null;
  return (
    <Panel title="Read only in part" count={status.syntax_errors.length}>
      <Rows items={status.syntax_errors} first={4} empty="">
        {({ path, line }) => (
          <>
            <Badge>syntax error</Badge>
            <PlaceLink path={path} line={line} />
          </>
        )}
      </Rows>
    </Panel>
  );
}
