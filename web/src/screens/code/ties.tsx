// What the graph joins to a symbol, a file or a folder.

import { useQuery } from "../../api/queries";
import type { SymbolData } from "../../api/types";
import { Badge } from "../../components/badges";
import { Panel } from "../../components/layout";
import { PlaceLink, SymbolLink } from "../../components/links";
import { Rows, SymbolRow } from "../../components/lists";
import { Answer } from "../../components/states";
import { someOf, whole } from "../../components/words";

const FIRST = 6;
const LIMIT = 200;

interface Site {
  symbol: SymbolData;
  path: string;
  line: number;
  text: string;
  remark?: string;
}

function Sites({ sites, total, empty }: { sites: Site[]; total: number; empty: string }) {
  return (
    <Rows items={sites} total={total} first={FIRST} empty={empty}>
      {({ symbol, path, line, text, remark }) => (
        <>
          <SymbolLink symbol={symbol} line={line} />
          {remark && <Badge>{remark}</Badge>}
          {symbol.kind !== "file" && <PlaceLink path={path} line={line} isQuiet />}
          <code class="detail">{text}</code>
        </>
      )}
    </Rows>
  );
}

export function Callers({ of }: { of: string }) {
  const callers = useQuery("callers", { ref: of, limit: LIMIT });
  const possibly = callers.data?.total_possible ?? 0;
  return (
    <Panel
      title="Callers"
      count={callers.data?.total}
      aside={possibly > 0 && `and ${whole(possibly)} possible`}
    >
      <Answer query={callers}>
        {({ calls, possible, total, total_possible, other_uses }) => (
          <Sites
            sites={[
              ...calls.map((call) => ({ ...call, symbol: call.caller })),
              ...possible.map((call) => ({ ...call, symbol: call.caller, remark: "possible" })),
            ]}
            total={total + total_possible}
            empty={other_uses ? "Nothing calls it, though it is used as a value." : "Nothing calls it."}
          />
        )}
      </Answer>
    </Panel>
  );
}

export function Uses({ of }: { of: string }) {
  const uses = useQuery("refs", { ref: of, limit: LIMIT });
  const total = Object.values(uses.data?.counts ?? {}).reduce((sum, count) => sum + count, 0);
  return (
    <Panel title="Uses" count={total}>
      <Answer query={uses}>
        {({ refs }) => (
          <Sites
            sites={refs.map((use) => ({ ...use, symbol: use.user, remark: use.role }))}
            total={total}
            empty="Nothing uses it."
          />
        )}
      </Answer>
    </Panel>
  );
}

export function Callees({ of }: { of: string }) {
  const callees = useQuery("callees", { ref: of, limit: LIMIT });
  const symbols = new Map(callees.data?.calls.map(({ callee }) => [callee.handle, callee]));
  const outside = [...new Set(callees.data?.outside.map(({ name }) => name))];
  return (
    <Panel title="Callees" count={symbols.size}>
      <Answer query={callees}>
        {() => (
          <>
            <Rows items={[...symbols.values()]} first={FIRST} empty="It calls nothing in this repository.">
              {(symbol) => (
                <>
                  <SymbolLink symbol={symbol} />
                  <PlaceLink path={symbol.path} line={symbol.line} isQuiet />
                </>
              )}
            </Rows>
            {outside.length > 0 && <p class="more">From outside: {someOf(outside, 12)}</p>}
          </>
        )}
      </Answer>
    </Panel>
  );
}

/** Most symbols have none, and then it takes no room. */
export function Bases({ of }: { of: string }) {
  const bases = useQuery("bases", { ref: of }).data?.bases ?? [];
  if (!bases.length) return null;
  return (
    <Panel title="Inherits or overrides" count={bases.length}>
      <Rows items={bases} first={FIRST} empty="">
        {(symbol) => <SymbolRow symbol={symbol} />}
      </Rows>
    </Panel>
  );
}

export function Imports({ of, reverse = false }: { of: string; reverse?: boolean }) {
  const deps = useQuery("deps", { ref: of, reverse, limit: LIMIT });
  const empty = reverse ? "No file imports it." : "It imports no file of this repository.";
  return (
    <Panel title={reverse ? "Imported by" : "Imports"} count={deps.data?.total}>
      <Answer query={deps}>
        {({ files, total, packages }) => (
          <>
            <Rows items={files} total={total} first={FIRST} empty={empty}>
              {({ path, names }) => (
                <>
                  <PlaceLink path={path} />
                  <span class="place">{someOf(names, 2)}</span>
                </>
              )}
            </Rows>
            {packages.length > 0 && <p class="more">From outside: {someOf(packages, 12)}</p>}
          </>
        )}
      </Answer>
    </Panel>
  );
}
