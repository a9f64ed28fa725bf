import type { ComponentChildren } from "preact";
import { useState } from "preact/hooks";
import type { SymbolData } from "../api/types";
import { Kind } from "./badges";
import { PlaceLink, SymbolLink } from "./links";
import { Empty } from "./states";
import { whole } from "./words";

const MOST_AT_ONCE = 200;

interface Listing<Item> {
  items: Item[];
  empty: string;
  /** How many there are, where the answer left some out. */
  total?: number;
  /** How many are shown before a button offers the rest. */
  first?: number;
}

function useFolded<Item>({ items, total = items.length, first = MOST_AT_ONCE }: Listing<Item>) {
  const [count, setCount] = useState(first);
  const hidden = items.length - count;
  const rest =
    hidden > 0 ? (
      <button type="button" class="more" onClick={() => setCount(count + MOST_AT_ONCE)}>
        Show {whole(Math.min(hidden, MOST_AT_ONCE))} more
      </button>
    ) : (
      total > items.length && <p class="more">and {whole(total - items.length)} more</p>
    );
  return { shown: items.slice(0, count), rest };
}

export function Rows<Item>(props: Listing<Item> & { children: (item: Item) => ComponentChildren }) {
  const { shown, rest } = useFolded(props);
  if (!shown.length) return <Empty>{props.empty}</Empty>;
  return (
    <>
      <ul class="rows">
        {shown.map((item, index) => (
          <li key={index}>{props.children(item)}</li>
        ))}
      </ul>
      {rest}
    </>
  );
}

export interface Column<Item> {
  title: string;
  cell: (item: Item) => ComponentChildren;
  isNumber?: boolean;
}

export function Table<Item>(props: Listing<Item> & { label: string; columns: Column<Item>[] }) {
  const { shown, rest } = useFolded(props);
  if (!shown.length) return <Empty>{props.empty}</Empty>;
  const classOf = (column: Column<Item>) => (column.isNumber ? "number" : undefined);
  return (
    <>
      <div class="scrolls" tabIndex={0}>
        <table aria-label={props.label}>
          <thead>
            <tr>
              {props.columns.map((column) => (
                <th key={column.title} class={classOf(column)}>
                  {column.title}
                </th>
              ))}
            </tr>
          </thead>
          <tbody>
            {shown.map((item, index) => (
              <tr key={index}>
                {props.columns.map((column) => (
                  <td key={column.title} class={classOf(column)}>
                    {column.cell(item)}
                  </td>
                ))}
              </tr>
            ))}
          </tbody>
        </table>
      </div>
      {rest}
    </>
  );
}

interface SymbolRowProps {
  symbol: SymbolData;
  /** The line within it that matters. */
  line?: number;
  badge?: ComponentChildren;
  children?: ComponentChildren;
}

export function SymbolRow({ symbol, line, badge, children }: SymbolRowProps) {
  return (
    <>
      <Kind kind={symbol.kind} />
      <SymbolLink symbol={symbol} line={line} />
      {badge}
      {symbol.kind !== "file" && <PlaceLink path={symbol.path} line={line ?? symbol.line} isQuiet />}
      {children && <span class="detail">{children}</span>}
    </>
  );
}
