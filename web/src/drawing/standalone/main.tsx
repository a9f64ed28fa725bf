// The viewer inside the file that `ken graph --format html` writes.

import { render } from "preact";
import { useMemo, useState } from "preact/hooks";
import { Drawing } from "../Drawing";
import type { Diagram, Node } from "../diagram";
import { type Period, type Periods, Timeline } from "../Timeline";
import "../../styles/base.css";
import "./standalone.css";

interface Contents {
  diagram: Diagram;
  repository: string;
  timeline: Periods | null;
  frames: { commit: string; start: string; diagram: Diagram }[];
}

function sourceLink(node: Node) {
  if (!node.url) return null;
  return (
    <a href={node.url} target="_blank" rel="noreferrer">
      Open the source
    </a>
  );
}

/** Without a server, no group can be opened. */
function asItStands(diagram: Diagram): Diagram {
  return { ...diagram, nodes: diagram.nodes.map((node) => ({ ...node, can_expand: false })) };
}

function switchTheme() {
  const { dataset } = document.documentElement;
  const isDark = dataset.theme
    ? dataset.theme === "dark"
    : matchMedia("(prefers-color-scheme: dark)").matches;
  dataset.theme = isDark ? "light" : "dark";
}

function Viewer({ diagram, repository, timeline, frames }: Contents) {
  const [period, setPeriod] = useState<Period | undefined>();
  const stops = useMemo(() => {
    const starts = new Set(frames.map((frame) => frame.start));
    return (timeline?.periods ?? []).filter((one) => !frames.length || starts.has(one.start));
  }, [timeline, frames]);
  const shown = frames.find((frame) => frame.start === period?.start)?.diagram ?? diagram;
  return (
    <main>
      <header>
        <h1>{repository}</h1>
        {shown !== diagram && (
          <button type="button" onClick={() => setPeriod(undefined)}>
            Back to the present
          </button>
        )}
        <button type="button" onClick={switchTheme}>
          Switch theme
        </button>
      </header>
      {timeline?.periods.length ? (
        <Timeline timeline={timeline} stops={stops} chosen={period} onChoose={setPeriod} />
      ) : null}
      {shown.nodes.length ? (
        <Drawing
          diagram={asItStands(shown)}
          subject={shown.title}
          actions={sourceLink}
          onActivate={(node) => node.url && open(node.url, "_blank", "noreferrer")}
        />
      ) : (
        <p>{shown.notes.join("; ")}</p>
      )}
    </main>
  );
}

const contents: Contents = JSON.parse(document.getElementById("contents")?.textContent ?? "");
render(<Viewer {...contents} />, document.getElementById("viewer") ?? document.body);
