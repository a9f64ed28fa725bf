import { useState } from "preact/hooks";
import { useQuery } from "../api/queries";
import type { Result } from "../api/types";
import { Badge } from "../components/badges";
import { Picker, QuestionBox } from "../components/fields";
import { Figures, Page, Panel } from "../components/layout";
import { Rows, SymbolRow } from "../components/lists";
import { Printed } from "../components/Printed";
import { Answer, Empty } from "../components/states";
import { counted, whole } from "../components/words";
import { choiceParam, numberParam, param } from "../shell/router";

const MODES = ["edit", "plan", "debug", "review", "audit", "security"] as const;
const BUDGETS = [500, 1000, 2000, 4000, 8000, 16_000, 32_000];
const MOST_DROPPED_NAMED = 40;

export default function Context() {
  const task = param("task");
  const budget = numberParam("budget", 0) || undefined;
  const packed = useQuery("context", task ? { text: task, budget, mode: choiceParam("mode", MODES) } : null);
  const budgets = BUDGETS.map((tokens): [string, string] => [String(tokens), `${whole(tokens)} tokens`]);
  const controls = (
    <>
      <Picker name="budget" label="Budget" choices={[["", "the default"], ...budgets]} />
      <Picker name="mode" label="Mode" choices={MODES.map((mode) => [mode, mode])} />
    </>
  );
  return (
    <Page title="Context" summary="Exactly what an agent gets for a task." controls={controls}>
      <QuestionBox
        name="task"
        label="Task"
        placeholder="A task, a bug report or an error"
        action="Gather"
        hasFocus={!task}
      />
      {!task && (
        <Empty title="Describe a task">
          Write it as you would for an agent, such as the title of an issue.
        </Empty>
      )}
      <Answer query={packed}>{(context) => <Packed context={context} />}</Answer>
    </Page>
  );
}

function Packed({ context }: { context: Result<"context"> }) {
  const figures = [
    { label: "Tokens", value: whole(context.tokens), remark: counted(context.symbols.length, "symbol") },
    ...Object.entries(context.spent ?? {}).map(([part, tokens]) => ({
      label: `On ${part}`,
      value: whole(tokens),
    })),
  ];
  return (
    <>
      <Figures figures={figures} />
      <div class="columns with-side">
        <Panel title="What the agent gets" aside={<Copy key={context.text} text={context.text} />}>
          <Printed>{context.text}</Printed>
        </Panel>
        <div class="stack">
          <Panel title="Included" count={context.symbols.length}>
            <Rows items={context.symbols} first={12} empty="Nothing fits this budget.">
              {(symbol) => (
                <SymbolRow symbol={symbol}>
                  <Badge>{symbol.form}</Badge> {symbol.reason}, {counted(symbol.tokens, "token")}
                </SymbolRow>
              )}
            </Rows>
          </Panel>
          <Dropped handles={context.dropped} />
        </div>
      </div>
    </>
  );
}

function Dropped({ handles }: { handles: string[] }) {
  const refs = handles.slice(0, MOST_DROPPED_NAMED);
  const shown = useQuery("show", refs.length ? { refs, level: 0 } : null);
  return (
    <Panel title="Dropped for want of room" count={handles.length}>
      {!refs.length && <Empty>Everything fits.</Empty>}
      <Answer query={shown}>
        {({ symbols }) => (
          <Rows items={symbols} total={handles.length} first={12} empty="Everything fits.">
            {(symbol) => <SymbolRow symbol={symbol} />}
          </Rows>
        )}
      </Answer>
    </Panel>
  );
}

function Copy({ text }: { text: string }) {
  const [label, setLabel] = useState("Copy");
  const copy = () =>
    navigator.clipboard.writeText(text).then(
      () => setLabel("Copied"),
      () => setLabel("The browser refused"),
    );
  return (
    <button type="button" class="link" onClick={copy}>
      {label}
    </button>
  );
}
