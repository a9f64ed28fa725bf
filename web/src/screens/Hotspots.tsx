import { dot, type PlotOptions, text } from "@observablehq/plot";
import { useMemo } from "preact/hooks";
import { repository } from "../api/live";
import { useQuery } from "../api/queries";
import type { Schemas } from "../api/types";
import { Chart } from "../charts/Chart";
import { Treemap } from "../charts/Treemap";
import { Bar } from "../components/badges";
import { Picker, Switch } from "../components/fields";
import { Figures, Page, Panel, Tabs } from "../components/layout";
import { hrefOfPlace, PlaceLink, SymbolLink } from "../components/links";
import { Table } from "../components/lists";
import { Answer, Empty } from "../components/states";
import { counted, percent, short, whole } from "../components/words";
import { choiceParam, go, hrefWith, param } from "../shell/router";

const FILES_NAMED_IN_CHART = 9;
// The room that a name needs, as shares of the chart's sides.
const NAME_WIDTH = 0.13;
const NAME_HEIGHT = 0.06;

const AXES = {
  churn: "Churn: commits, of which recent ones count most",
  fan_in: "Files that use it, since all have the same churn",
};

type HotFile = Schemas["HotFile"];
type Across = keyof typeof AXES;

export default function Hotspots() {
  const view = choiceParam("view", ["churn", "tokens"]);
  const views: [typeof view, string][] = [
    ["churn", "Churn"],
    ["tokens", "Tokens"],
  ];
  const periods: [string, string][] = [
    ["", "all history"],
    ["1y", "the last year"],
    ["90d", "90 days"],
    ["30d", "30 days"],
  ];
  const controls = (
    <>
      {view === "churn" && <Picker name="since" label="Over" choices={periods} />}
      {view === "churn" && <Switch name="tests" label="With tests" />}
      <Tabs label="View" name="view" chosen={view} choices={views} />
    </>
  );
  const summary =
    view === "churn"
      ? "Files that change often, are hard to follow, and that much else leans on."
      : "What it would cost an agent to read each part.";
  return (
    <Page title="Hotspots" summary={summary} controls={controls}>
      {view === "churn" ? <Churn /> : <Tokens />}
    </Page>
  );
}

function Churn() {
  const scope = { path: param("path") || undefined, since: param("since") || undefined };
  const found = useQuery("hotspots", { ...scope, tests: Boolean(param("tests")), limit: 150 });
  return (
    <Answer query={found}>
      {({ hotspots, total, incomplete }) =>
        hotspots.length ? (
          <>
            <Panel
              title="Churn against complexity"
              aside={incomplete ?? "A larger circle is used by more files"}
            >
              <Scatter files={hotspots} />
            </Panel>
            <Panel title="Hottest first" count={total}>
              <Ranking files={hotspots} total={total} />
            </Panel>
          </>
        ) : (
          <Empty title="No hotspots">No source file has a commit in this period.</Empty>
        )
      }
    </Answer>
  );
}

const openFile = ({ path }: HotFile) => go(hrefOfPlace(path));

/** With one commit, as in a shallow clone, churn would put every file on one line. */
function acrossOf(files: HotFile[]): Across {
  return new Set(files.map(({ churn }) => churn)).size > 1 ? "churn" : "fan_in";
}

/** The hottest, but for those whose names would overlap a hotter one's. */
function namedInChart(files: HotFile[]): HotFile[] {
  const apart = (one: HotFile, other: HotFile, axis: Across | "complexity") =>
    Math.abs(Math.sqrt(one[axis]) - Math.sqrt(other[axis])) /
    Math.sqrt(Math.max(...files.map((file) => file[axis])));
  const named: HotFile[] = [];
  for (const file of files.slice(0, FILES_NAMED_IN_CHART)) {
    const isClear = (other: HotFile) =>
      apart(file, other, acrossOf(files)) > NAME_WIDTH || apart(file, other, "complexity") > NAME_HEIGHT;
    if (named.every(isClear)) named.push(file);
  }
  return named;
}

function Scatter({ files }: { files: HotFile[] }) {
  const options = useMemo((): PlotOptions => {
    const across = acrossOf(files);
    const place = { x: across, y: "complexity" };
    const circles = dot(files, {
      ...place,
      r: "fan_in",
      fill: ({ score }) => `color-mix(in oklab, var(--bad) ${percent(Math.sqrt(score))}, var(--accent))`,
      fillOpacity: 0.6,
      stroke: "var(--panel)",
      title: ({ path, commits, complexity, fan_in }) =>
        `${path}\n${counted(commits, "commit")}, complexity ${complexity}, used by ${counted(fan_in, "file")}`,
      tip: true,
    });
    const names = text(namedInChart(files), {
      ...place,
      text: ({ path }) => path.split("/").slice(-2).join("/"),
      fill: "var(--text)",
      stroke: "var(--panel)",
      dy: -19,
    });
    return {
      height: 380,
      inset: 24,
      insetRight: 64,
      marginBottom: 38,
      color: { type: "identity" },
      r: { range: [3, 20] },
      x: { type: "sqrt", grid: true, ticks: 6, label: AXES[across] },
      y: { type: "sqrt", grid: true, ticks: 5, label: "Complexity" },
      marks: [circles, names],
    };
  }, [files]);
  return <Chart label="Each file's churn against its complexity" options={options} onPick={openFile} />;
}

function Ranking({ files, total }: { files: HotFile[]; total: number }) {
  return (
    <Table
      label="Hotspots"
      items={files}
      total={total}
      first={25}
      empty=""
      columns={[
        { title: "File", cell: ({ path }) => <PlaceLink path={path} /> },
        {
          title: "Score",
          isNumber: true,
          cell: ({ score }) => [score.toFixed(2), <Bar key={0} share={score} />],
        },
        { title: "Commits", isNumber: true, cell: ({ commits }) => whole(commits) },
        { title: "Complexity", isNumber: true, cell: ({ complexity }) => whole(complexity) },
        { title: "Used by", isNumber: true, cell: ({ fan_in }) => whole(fan_in) },
        {
          title: "Hardest part",
          cell: ({ hardest, hardest_complexity }) =>
            hardest && [<SymbolLink key={0} symbol={hardest} />, ` (${hardest_complexity})`],
        },
      ]}
    />
  );
}

function Tokens() {
  const path = param("path");
  const map = useQuery("tokenmap", { path: path || undefined, depth: 3, budget: 12_000 });
  const hrefFor = (entry: string) => (entry.endsWith("/") ? hrefWith({ path: entry }) : hrefOfPlace(entry));
  const up = path && <a href={hrefWith({ path: path.replace(/[^/]+\/?$/, "") })}>Up one folder</a>;
  return (
    <Answer query={map}>
      {({ entries, tokens, files, source_tokens, test_tokens }) => {
        const part = (label: string, count: number) => ({
          label,
          value: short(count),
          remark: percent(count / (tokens || 1)),
        });
        const figures = [
          { label: "Tokens", value: short(tokens), remark: counted(files, "file") },
          part("Source", source_tokens),
          part("Tests", test_tokens),
          part("Documents and data", tokens - source_tokens - test_tokens),
        ];
        return (
          <>
            <Figures figures={figures} />
            <Panel title={path || (repository.value?.folder ?? "")} aside={up || "A folder opens on a click"}>
              {entries.length > 1 ? (
                <Treemap entries={entries} hrefFor={hrefFor} />
              ) : (
                <Empty>It holds no text.</Empty>
              )}
            </Panel>
          </>
        );
      }}
    </Answer>
  );
}
