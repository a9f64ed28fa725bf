// The controls that the graph screens share.

import { useQuery } from "../../api/queries";
import type { SymbolData } from "../../api/types";
import { Kind } from "../../components/badges";
import { Picker, QuestionBox } from "../../components/fields";
import { Panel } from "../../components/layout";
import { refOf } from "../../components/links";
import { Rows } from "../../components/lists";
import { hrefWith, param } from "../../shell/router";
import { FRESH, opened } from "./opened";

const DEPTHS = ["1", "2", "3", "4", "6"];

export function DepthPicker() {
  const depths = DEPTHS.map((depth): [string, string] => [depth, depth]);
  return <Picker name="depth" label="Depth" choices={[["", "usual"], ...depths]} />;
}

export function KindsPicker() {
  const choices: [string, string][] = [
    ["", "usual"],
    ["calls", "calls"],
    ["imports", "imports"],
    ["inherits,overrides", "inheritance"],
    ["references", "references"],
    ["calls,imports,inherits,overrides,references", "all"],
  ];
  return <Picker name="kinds" label="Edges" choices={choices} />;
}

export function SeedBox({ label, placeholder }: { label: string; placeholder: string }) {
  return <QuestionBox name="ref" label={label} placeholder={placeholder} action="Draw" clears={FRESH} />;
}

export function Regroup() {
  const { expand, collapse } = opened();
  if (!expand.length && !collapse.length) return null;
  return <a href={hrefWith(FRESH)}>Reset the groups</a>;
}

/** The symbols that an unknown or ambiguous ref may have meant. */
export function Candidates({ known }: { known: SymbolData[] }) {
  const query = param("ref");
  const found = useQuery("find", query && !known.length ? { query, limit: 12 } : null);
  const symbols = known.length ? known : found.data?.symbols;
  if (!symbols?.length) return null;
  return (
    <Panel title="Draw one of these">
      <Rows items={symbols} empty="">
        {(symbol) => (
          <>
            <Kind kind={symbol.kind} />
            <a class="name" href={hrefWith({ ...FRESH, ref: refOf(symbol) })}>
              {symbol.name}
            </a>
            <span class="place">{symbol.path}</span>
          </>
        )}
      </Rows>
    </Panel>
  );
}

/** The folders above the one that is shown, each a link. */
export function FolderCrumbs({ name }: { name: string }) {
  const parts = param(name).split("/").filter(Boolean);
  const hrefAt = (count: number) => hrefWith({ ...FRESH, [name]: parts.slice(0, count).join("/") });
  return (
    <nav class="crumbs" aria-label="Folders">
      {["All", ...parts].map((part, count) =>
        count < parts.length ? (
          <a key={count} href={hrefAt(count)}>
            {part}
          </a>
        ) : (
          <span key={count}>{part}</span>
        ),
      )}
    </nav>
  );
}
