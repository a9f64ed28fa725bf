import { type HierarchyRectangularNode, stratify, treemap } from "d3-hierarchy";
import type { Schemas } from "../api/types";
import { short, whole } from "../components/words";
import { useWidth } from "./width";
import "./charts.css";

const HEIGHT = 560;
const TITLE_HEIGHT = 21;
const SMALLEST_SIDE = 5;
const HUES = [255, 155, 60, 305, 200, 20, 110, 340];

type Entry = Schemas["Weighed"];
type Tile = HierarchyRectangularNode<Entry>;

/** The entries come as a tree's rows: each follows its folder. */
function tilesOf(entries: Entry[], width: number): Tile[] {
  const folders: string[] = [];
  const parents = entries.map(({ path, depth }) => {
    folders[depth] = path;
    return folders[depth - 1];
  });
  const root = stratify<Entry>()
    .id(({ path }) => path)
    .parentId((_, index) => parents[index])(entries);
  const weighed = root.each((node) => Object.assign(node, { value: node.data.tokens }));
  const layout = treemap<Entry>().size([width, HEIGHT]).round(true).padding(2);
  const laidOut = layout.paddingTop((tile) => (tile.depth ? TITLE_HEIGHT : 0))(weighed);
  return laidOut.descendants().filter((tile) => tile.depth && Math.min(...sizeOf(tile)) >= SMALLEST_SIDE);
}

function sizeOf({ x0, x1, y0, y1 }: Tile): [number, number] {
  return [x1 - x0, y1 - y0];
}

function nameOf({ data: { path }, parent }: Tile): string {
  const folder = parent?.data.path ?? "";
  return path.startsWith(folder) ? path.slice(folder.length) : path;
}

function hueOf(tile: Tile): number | undefined {
  const top = tile.ancestors().at(-2);
  return HUES[(top?.parent?.children?.indexOf(top) ?? 0) % HUES.length];
}

export function Treemap({ entries, hrefFor }: { entries: Entry[]; hrefFor: (path: string) => string }) {
  const [place, width] = useWidth();
  return (
    <div class="treemap" ref={place} style={{ height: `${HEIGHT}px` }}>
      {width > 0 &&
        tilesOf(entries, width).map((tile) => {
          const { path, tokens } = tile.data;
          const [across, down] = sizeOf(tile);
          const hasRoom = across > 46 && down > 18;
          const box = {
            left: `${tile.x0}px`,
            top: `${tile.y0}px`,
            width: `${across}px`,
            height: `${down}px`,
          };
          return (
            <a
              key={path}
              href={hrefFor(path)}
              title={`${path}: ${whole(tokens)} tokens`}
              tabIndex={hasRoom ? 0 : -1}
              style={{ ...box, "--hue": hueOf(tile), "--depth": tile.depth }}
            >
              {hasRoom && `${nameOf(tile)} `}
              {hasRoom && <small>{short(tokens)}</small>}
            </a>
          );
        })}
    </div>
  );
}
