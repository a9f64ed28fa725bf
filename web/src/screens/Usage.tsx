import { type Query, useQuery } from "../api/queries";
import type { Result } from "../api/types";
import { DailyBars } from "../charts/DailyBars";
import { Badge } from "../components/badges";
import { Picker } from "../components/fields";
import { Figures, Page, Panel } from "../components/layout";
import { Rows, Table } from "../components/lists";
import { Answer, Empty } from "../components/states";
import { counted, dollars, duration, short, whole } from "../components/words";
import { param } from "../shell/router";

// Calls and replies are no edits, so no epoch announces them.
const TRACE_SECONDS = 2;
const TOTALS_SECONDS = 20;
const PERIODS: [string, string][] = [
  ["30d", "30 days"],
  ["7d", "7 days"],
  ["1d", "a day"],
  ["90d", "90 days"],
];

export default function Usage() {
  const since = param("since") || "30d";
  const slowly = { everySeconds: TOTALS_SECONDS };
  const usage = useQuery("usage", { since, trace: true, limit: 40 }, { everySeconds: TRACE_SECONDS });
  const daily = useQuery("usage", { since, daily: true, limit: 100 }, slowly);
  const gain = useQuery("gain", { since }, slowly);
  const cost = useQuery("cost", { since, by: "day", limit: 100 }, slowly);
  return (
    <Page
      title="Usage"
      summary="What agents and you asked of ken here, and what the agents were billed."
      controls={<Picker name="since" label="Over" choices={PERIODS} />}
    >
      <Totals usage={usage.data} gain={gain.data} cost={cost.data} />
      <div class="columns">
        <div class="stack">
          <Panel title="Calls">
            <Answer query={daily}>{({ days }) => <CallsByDay days={days} />}</Answer>
            <Answer query={usage}>{(data) => <Tools usage={data} />}</Answer>
          </Panel>
          <Removed gain={gain} />
        </div>
        <div class="stack">
          <Spend cost={cost} />
          <Panel title="Live trace" aside="newest first">
            <Answer query={usage}>{(data) => <Trace usage={data} />}</Answer>
          </Panel>
        </div>
      </div>
    </Page>
  );
}

function Totals({
  usage,
  gain,
  cost,
}: {
  usage?: Result<"usage">;
  gain?: Result<"gain">;
  cost?: Result<"cost">;
}) {
  const calls = usage?.totals;
  const figures = [
    {
      label: "Calls",
      value: calls ? whole(calls.calls) : "…",
      remark: calls && counted(calls.errors, "error"),
    },
    {
      label: "Median latency",
      value: calls ? duration(calls.median_ms) : "…",
      remark: calls && `95% within ${duration(calls.p95_ms)}`,
    },
    { label: "Tokens sent", value: calls ? short(calls.tokens) : "…", remark: "in ken's answers" },
    {
      label: "Tokens removed",
      value: gain ? short(gain.totals.net) : "…",
      remark: "less what was fetched again",
    },
    {
      label: "Agents' spend",
      value: cost ? dollars(cost.usd ?? 0) : "…",
      remark: cost && `estimated, for ${counted(cost.totals.replies, "reply", "replies")}`,
    },
  ];
  return <Figures figures={figures} />;
}

function CallsByDay({ days }: { days: Result<"usage">["days"] }) {
  if (!days.length) return null;
  const bars = days.map(({ name, calls }) => ({ date: name, value: calls }));
  return <DailyBars label="Calls on each day" days={bars} format={whole} />;
}

function Tools({ usage }: { usage: Result<"usage"> }) {
  return (
    <Table
      label="Calls by command"
      items={usage.tools}
      first={10}
      empty={usage.is_recording ? "No call is recorded. `ken init` wires your agents." : "Recording is off."}
      columns={[
        { title: "Command", cell: ({ name }) => <span class="name">{name}</span> },
        { title: "Calls", isNumber: true, cell: ({ calls }) => whole(calls) },
        { title: "Errors", isNumber: true, cell: ({ errors }) => whole(errors) },
        { title: "Median", isNumber: true, cell: ({ median_ms }) => duration(median_ms) },
        { title: "95%", isNumber: true, cell: ({ p95_ms }) => duration(p95_ms) },
        { title: "Tokens", isNumber: true, cell: ({ tokens }) => short(tokens) },
      ]}
    />
  );
}

function Removed({ gain }: { gain: Query<Result<"gain">> }) {
  return (
    <Panel title="Tokens removed">
      <Answer query={gain}>
        {({ sources, commands }) => (
          <Table
            label="Tokens removed"
            items={[...sources, ...commands]}
            first={10}
            empty="No outline or filter has been at work here yet."
            columns={[
              {
                title: "By",
                cell: (row) => (commands.includes(row) ? <code class="faint">{row.name}</code> : row.name),
              },
              { title: "Runs", isNumber: true, cell: ({ runs }) => whole(runs) },
              { title: "Before", isNumber: true, cell: ({ before }) => short(before) },
              { title: "After", isNumber: true, cell: ({ after }) => short(after) },
              { title: "Fetched again", isNumber: true, cell: ({ refetched }) => short(refetched) },
              { title: "Net", isNumber: true, cell: ({ net }) => short(net) },
            ]}
          />
        )}
      </Answer>
    </Panel>
  );
}

function Spend({ cost }: { cost: Query<Result<"cost">> }) {
  return (
    <Panel title="Spend" aside={cost.data && `at list prices of ${cost.data.prices_as_of}`}>
      <Answer query={cost}>
        {({ groups, totals, unpriced_models }) =>
          groups.length ? (
            <>
              <DailyBars
                label="Spend on each day"
                days={groups.map(({ name, usd }) => ({ date: name, value: usd ?? 0 }))}
                format={dollars}
              />
              <p class="more">
                Tokens: {short(totals.input_tokens)} in, {short(totals.output_tokens)} out,{" "}
                {short(totals.cache_read_tokens)} read from the cache, {short(totals.cache_write_tokens)}{" "}
                written to it.
                {unpriced_models.length > 0 && ` No price is known for ${unpriced_models.join(", ")}.`}
              </p>
            </>
          ) : (
            <Empty>No agent's transcript is about this repository.</Empty>
          )
        }
      </Answer>
    </Panel>
  );
}

function Trace({ usage }: { usage: Result<"usage"> }) {
  return (
    <Rows items={usage.trace.toReversed()} first={12} empty="Calls show here as they are made.">
      {(call) => (
        <>
          <span class="kind">{call.surface}</span>
          <span class="name">{call.tool}</span>
          {call.outcome !== "ok" && <Badge>{call.outcome}</Badge>}
          <span class="place">
            {duration(call.ms)}, {counted(call.tokens, "token")}
            {call.time && `, ${new Date(call.time).toLocaleTimeString()}`}
          </span>
          {(call.arguments || call.message) && (
            <code class="detail">{[call.arguments, call.message].filter(Boolean).join(": ")}</code>
          )}
        </>
      )}
    </Rows>
  );
}
