import { Switch } from "../../components/fields";
import { Page } from "../../components/layout";
import type { Node } from "../../drawing/diagram";
import { hrefWith, param } from "../../shell/router";
import { Candidates, DepthPicker, KindsPicker, Regroup, SeedBox } from "./controls";
import { LiveDrawing } from "./LiveDrawing";
import { FRESH } from "./opened";
import { asked } from "./question";

function focus(node: Node) {
  if (!node.ref || node.is_seed) return undefined;
  return { href: hrefWith({ ...FRESH, ref: node.ref }), title: "Centre on it" };
}

export default function Graph() {
  const controls = (
    <>
      <Regroup />
      <DepthPicker />
      <KindsPicker />
      <Switch name="tests" label="With tests" />
    </>
  );
  const summary = param("ref")
    ? "Users are on the left. A double click opens a group, or centres on a node."
    : "The whole graph, by folder. A double click opens one.";
  return (
    <Page title="Graph" summary={summary} controls={controls}>
      <div class="graph-room">
        <SeedBox label="Seed" placeholder="A symbol, a file or a folder" />
        <LiveDrawing
          question={{ kind: "around", ...asked() }}
          focus={focus}
          empty="There is no source file here yet."
          otherwise={({ alternatives }) => <Candidates known={alternatives} />}
        />
      </div>
    </Page>
  );
}
