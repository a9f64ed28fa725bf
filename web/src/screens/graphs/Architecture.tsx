import { Switch } from "../../components/fields";
import { Page } from "../../components/layout";
import { choiceParam, hrefOf, param } from "../../shell/router";
import { DepthPicker, FolderCrumbs, KindsPicker, Regroup } from "./controls";
import { Flow, RoutePicker } from "./Flow";
import { Matrix } from "./Matrix";
import { Modules } from "./Modules";

const VIEWS = {
  modules: { title: "Modules", Body: Modules, summary: "Folders and files, with what they import." },
  flow: { title: "Flow", Body: Flow, summary: "What a route or an entry point calls." },
  matrix: { title: "Matrix", Body: Matrix, summary: "How much each row uses each column." },
};

export default function Architecture() {
  const view = choiceParam("view", ["modules", "flow", "matrix"]);
  const { Body, summary } = VIEWS[view];
  const isOfFolders = view !== "flow";
  // A folder carries over between modules and the matrix, but is no start of a flow.
  const hrefOfView = (other: string) =>
    hrefOf("/architecture", { view: other, ref: isOfFolders && other !== "flow" && param("ref") });
  const controls = (
    <>
      <Regroup />
      {!isOfFolders && <RoutePicker />}
      <DepthPicker />
      {isOfFolders && <KindsPicker />}
      {isOfFolders && <Switch name="tests" label="With tests" />}
      <nav class="tabs" aria-label="View">
        {Object.entries(VIEWS).map(([name, { title }]) => (
          <a key={name} href={hrefOfView(name)} aria-current={name === view ? "true" : undefined}>
            {title}
          </a>
        ))}
      </nav>
    </>
  );
  return (
    <Page
      title="Architecture"
      summary={isOfFolders && param("ref") ? <FolderCrumbs name="ref" /> : summary}
      controls={controls}
    >
      <Body />
    </Page>
  );
}
