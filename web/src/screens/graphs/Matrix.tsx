import { useQuery } from "../../api/queries";
import type { Result } from "../../api/types";
import { Panel } from "../../components/layout";
import { hrefOfPlace } from "../../components/links";
import { Rows } from "../../components/lists";
import { Answer, Empty } from "../../components/states";
import { counted, percent, short } from "../../components/words";
import { hrefWith, numberParam, param } from "../../shell/router";
import { expanding, opened } from "./opened";
import { asked } from "./question";
import "./matrix.css";

const FIRST_ROWS = 40;
const MOST_ROWS = 200;

type Table = Result<"graph_matrix">;
type Cell = Table["cells"][number];

export function Matrix() {
  const { ref, ...rest } = asked();
  const limit = Math.min(numberParam("limit", FIRST_ROWS), MOST_ROWS);
  const query = useQuery("graph_matrix", { folder: ref, ...rest, ...opened(), limit }, { keepsLast: true });
  return (
    <Answer query={query}>
      {(table) =>
        table.cells.length ? (
          <div class="matrix-room">
            <Panel title={table.title} aside="A red cell goes against the layers">
              <Grid {...table} />
              {table.left_out > 0 && (
                <p class="more">
                  {counted(table.left_out, "more row")} left out.{" "}
                  {limit < MOST_ROWS && <a href={hrefWith({ limit: limit + FIRST_ROWS })}>Show more</a>}
                </p>
              )}
            </Panel>
            <Edges />
          </div>
        ) : (
          <Empty title="No dependencies">
            No file here uses another. Try a wider folder, or other edges.
          </Empty>
        )
      }
    </Answer>
  );
}

const MOVES: Record<string, [number, number]> = {
  ArrowUp: [-1, 0],
  ArrowDown: [1, 0],
  ArrowLeft: [0, -1],
  ArrowRight: [0, 1],
};

/** The cells are one stop for the tab key, and an arrow goes to the next that is not empty. */
function moveAmongCells(event: KeyboardEvent) {
  const [move, start] = [MOVES[event.key], (event.target as Element).closest<HTMLTableCellElement>("td, th")];
  if (!move || !start) return;
  event.preventDefault();
  const { rows } = event.currentTarget as HTMLTableElement;
  const row = (start.parentElement as HTMLTableRowElement).rowIndex;
  for (let steps = 1; steps <= rows.length; steps++) {
    const link = rows[row + steps * move[0]]?.cells[start.cellIndex + steps * move[1]]?.querySelector("a");
    if (link) return link.focus();
  }
}

function Grid({ modules, cells }: Table) {
  const byEnds = new Map(cells.map((cell) => [`${cell.source}\0${cell.target}`, cell]));
  const chosen = byEnds.get(`${param("source")}\0${param("target")}`);
  const most = Math.max(...cells.map((cell) => cell.count));
  const folders = new Map(modules.map(({ id, label }) => [id, id.slice(0, -label.length)]));
  const top = Math.min(...[...folders.values()].map((folder) => folder.length));
  const nameOf = (id: string) => id.slice(top);

  function linkOf(cell: Cell) {
    const { source, target, count, is_upward } = cell;
    const meaning = `${source} uses ${target} in ${counted(count, "place")}`;
    return (
      <a
        href={hrefWith({ source, target })}
        class={is_upward ? "is-upward" : undefined}
        style={{ "--strength": percent(0.1 + (0.35 * Math.log(count)) / Math.log(most + 1)) }}
        title={meaning}
        aria-label={is_upward ? `${meaning}, against the layers` : meaning}
        aria-current={cell === chosen ? "true" : undefined}
        tabIndex={cell === (chosen ?? cells[0]) ? 0 : -1}
      >
        {short(count)}
      </a>
    );
  }

  return (
    <div class="scrolls matrix" tabIndex={0}>
      <table aria-label="Dependencies" onKeyDown={moveAmongCells}>
        <thead>
          <tr>
            <td />
            {modules.map(({ id }) => (
              <th key={id} scope="col" class={id === chosen?.target ? "is-chosen" : undefined}>
                <span title={id}>{nameOf(id)}</span>
              </th>
            ))}
          </tr>
        </thead>
        <tbody>
          {modules.map((row) => (
            <tr key={row.id}>
              <th scope="row" class={row.id === chosen?.source ? "is-chosen" : undefined}>
                <a
                  href={row.can_expand ? hrefWith(expanding(row.id)) : hrefOfPlace(row.id)}
                  title={row.can_expand ? `Expand ${row.id}` : row.id}
                  tabIndex={-1}
                >
                  {nameOf(row.id)}
                  {row.can_expand && " +"}
                </a>
              </th>
              {modules.map(({ id }) => {
                const cell = byEnds.get(`${row.id}\0${id}`);
                return (
                  <td key={id} class={id === row.id ? "is-diagonal" : undefined}>
                    {cell && linkOf(cell)}
                  </td>
                );
              })}
            </tr>
          ))}
        </tbody>
      </table>
    </div>
  );
}

/** The panel names the row's folder once, so its entries leave that out. */
function within(end: string, path: string): string {
  const folder = end.slice(0, end.lastIndexOf("/") + 1);
  return path.startsWith(folder) ? path.slice(folder.length) : path;
}

function Edges() {
  const [source, target] = [param("source"), param("target")];
  const { kinds, tests } = asked();
  const query = useQuery(
    "graph_edges",
    source && target ? { source, target, kinds, tests, limit: 1000 } : null,
  );
  return (
    <Panel title="Edges" count={query.data?.total}>
      {source && target ? (
        <p class="padded matrix-ends">
          <code>{source}</code> uses <code>{target}</code>
        </p>
      ) : (
        <Empty>Choose a cell to see the places behind it. The arrow keys move among the cells.</Empty>
      )}
      <Answer query={query}>
        {({ sites, total }) => (
          <Rows items={sites} total={total} first={25} empty="There is none.">
            {({ path, line, kind, target_path, name, is_lazy }) => (
              <>
                <a class="name" href={hrefOfPlace(path, line)}>
                  {within(source, path)}:{line}
                </a>
                <span class="detail">
                  {is_lazy ? `lazily ${kind}` : kind} <code>{name || target_path}</code>
                </span>
              </>
            )}
          </Rows>
        )}
      </Answer>
    </Panel>
  );
}
