// The four levels at which an agent can get a symbol.

import { useQuery, useText } from "../../api/queries";
import type { Result } from "../../api/types";
import { Source } from "../../code/Source";
import { Kind } from "../../components/badges";
import { Panel, Tabs } from "../../components/layout";
import { hrefOfSymbol, refOf } from "../../components/links";
import { Rows } from "../../components/lists";
import { Printed } from "../../components/Printed";
import { Answer } from "../../components/states";
import { numberParam } from "../../shell/router";

const OUTLINE = 2;
const SOURCE = 3;
const LEVELS: [number, string][] = [
  [0, "Place"],
  [1, "Signature"],
  [OUTLINE, "Outline"],
  [SOURCE, "Source"],
];

export function Levels({ code }: { code: Result<"xref"> }) {
  const level = numberParam("level", SOURCE);
  const { line, end_line } = code.symbol;
  const ref = refOf(code.symbol);
  const tabs = <Tabs label="Level" name="level" chosen={level} choices={LEVELS} />;
  return (
    <Panel title={line === end_line ? `Line ${line}` : `Lines ${line} to ${end_line}`} aside={tabs}>
      {level === SOURCE && <Source code={code} marked={numberParam("line", 0)} />}
      {level === OUTLINE && <Outline of={ref} />}
      {level !== SOURCE && level !== OUTLINE && <Brief of={ref} level={level} />}
    </Panel>
  );
}

function Brief({ of, level }: { of: string; level: number }) {
  const text = useText("show", { refs: [of], level });
  return <Answer query={text}>{(printed) => <Printed>{printed}</Printed>}</Answer>;
}

function Outline({ of }: { of: string }) {
  const shown = useQuery("show", { refs: [of], level: OUTLINE });
  return (
    <Answer query={shown}>
      {({ symbols: [symbol] }) =>
        symbol && (
          <>
            {(symbol.signature || symbol.doc) && (
              <Printed>{`${symbol.signature}\n\n${symbol.doc}`.trim()}</Printed>
            )}
            <Rows items={symbol.members} empty="It has no members.">
              {(member) => (
                <>
                  <Kind kind={member.kind} />
                  <a
                    class="name fills"
                    style={{ paddingLeft: `${member.depth * 2}ch` }}
                    href={hrefOfSymbol(member)}
                  >
                    {member.signature || member.name}
                  </a>
                  <span class="place">{member.line}</span>
                </>
              )}
            </Rows>
          </>
        )
      }
    </Answer>
  );
}
