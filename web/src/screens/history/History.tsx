import { useQuery } from "../../api/queries";
import { Page } from "../../components/layout";
import { Answer, Empty } from "../../components/states";
import type { Node } from "../../drawing/diagram";
import { type Period, type Periods, Timeline } from "../../drawing/Timeline";
import { go, hrefWith, param } from "../../shell/router";
import { FolderCrumbs, Regroup } from "../graphs/controls";
import { LiveDrawing } from "../graphs/LiveDrawing";
import { FRESH } from "../graphs/opened";
import { Authors } from "./Authors";
import { ChosenCommit } from "./ChosenCommit";
import { Commits } from "./Commits";
import { Revisions } from "./Revisions";
import "./history.css";

export default function History() {
  const path = param("path") || undefined;
  const timeline = useQuery("graph_timeline", { path });
  const summary = path ? (
    <FolderCrumbs name="path" />
  ) : (
    "Pick a time or a commit, to see the graph as it was."
  );
  const controls = (
    <>
      <Regroup />
      <Revisions />
    </>
  );
  return (
    <Page title="History" summary={summary} controls={controls}>
      <Answer query={timeline}>
        {(periods) =>
          periods.periods.length ? (
            <Past timeline={periods} path={path} />
          ) : (
            <Empty title="No commits">Commits show here as they are made.</Empty>
          )
        }
      </Answer>
    </Page>
  );
}

/** The list of commits then starts with that period's last. */
function choosePeriod(period: Period) {
  go(hrefWith({ commit: period.last_commit, until: period.end }));
}

function focus({ path }: Node) {
  return path ? { href: hrefWith({ ...FRESH, path }), title: "Its history" } : undefined;
}

function Past({ timeline, path }: { timeline: Periods; path?: string }) {
  const [at, base] = [param("commit") || undefined, param("base") || undefined];
  const chosen = timeline.periods.find(({ end }) => end === param("until"));
  return (
    <>
      <Timeline timeline={timeline} stops={timeline.periods} chosen={chosen} onChoose={choosePeriod} />
      <div class="history-room">
        <Commits path={path} />
        <div class="graph-room">
          <LiveDrawing
            question={{ kind: "overview", ref: path, at, base }}
            focus={focus}
            empty="There was no source file then."
          />
        </div>
      </div>
      <div class="columns">
        <ChosenCommit />
        <Authors path={path} />
      </div>
    </>
  );
}
