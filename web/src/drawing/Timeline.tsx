// Commits over time, as bars. The slider below them chooses a period from the keyboard.

import { gridY, plot, rectY, ruleY } from "@observablehq/plot";
import { useEffect, useRef, useState } from "preact/hooks";
import type { Result } from "../api/types";
import { useWidth } from "../charts/width";
import { counted, whole } from "../components/words";
import "./timeline.css";

export type Periods = Result<"graph_timeline">;
export type Period = Periods["periods"][number];

interface Props {
  timeline: Periods;
  /** Those that can be chosen, oldest first. */
  stops: Period[];
  chosen: Period | undefined;
  onChoose: (period: Period) => void;
}

const HEIGHT = 104;
const TICK_WIDTH = 110;
const DAY = 86_400_000;

function described(period: Period, unit: string): string {
  const when = { year: period.start.slice(0, 4), month: period.start.slice(0, 7), day: period.start }[unit];
  const lines = `+${whole(period.added)} −${whole(period.deleted)}`;
  const work = `${counted(period.commits, "commit")} by ${counted(period.authors, "author")}`;
  return `${when ?? `Week of ${period.start}`}: ${work}, ${lines}`;
}

/** No closer than a label can tell apart, or a short history would repeat its labels. */
function ticksOf({ periods, unit }: Periods, width: number): { ticks: number; tickFormat: string } {
  const days = (Date.parse(periods.at(-1)?.end ?? "") - Date.parse(periods[0]?.start ?? "")) / DAY || 1;
  const [tickFormat, labels] = unit === "day" ? ["%b %-d", days] : ["%b %Y", days / 31];
  return { ticks: Math.min(width / TICK_WIDTH, labels), tickFormat };
}

export function Timeline({ timeline, stops, chosen, onChoose }: Props) {
  const [holder, width] = useWidth();
  // While the slider moves, nothing is asked for.
  const [held, hold] = useState<Period | undefined>();
  const marked = held ?? chosen;
  const choose = useRef(onChoose);
  choose.current = onChoose;

  useEffect(() => {
    if (!width) return;
    const span = { x1: (one: Period) => new Date(one.start), x2: (one: Period) => new Date(one.end) };
    const most = Math.max(...timeline.periods.map((period) => period.commits));
    const band = rectY(marked ? [marked] : [], {
      ...span,
      y: () => most,
      inset: -2,
      className: "timeline-band",
    });
    const bars = rectY(timeline.periods, {
      ...span,
      y: "commits",
      insetRight: timeline.periods.length * 4 < width ? 1 : 0,
      title: (period: Period) => described(period, timeline.unit),
      className: "timeline-bars",
    });
    const chart = plot({
      width,
      height: HEIGHT,
      marginTop: 8,
      marginBottom: 22,
      marginLeft: 34,
      x: { type: "utc", ...ticksOf(timeline, width) },
      y: { label: null, ticks: Math.min(most, 3), tickFormat: "d" },
      marks: [gridY({ ticks: Math.min(most, 3) }), band, bars, ruleY([0], { strokeOpacity: 0.3 })],
    });
    chart.addEventListener("click", (event) => {
      const time = +chart
        .scale("x")
        ?.invert?.((event as MouseEvent).clientX - chart.getBoundingClientRect().x);
      const distance = (one: Period) => Math.abs((Date.parse(one.start) + Date.parse(one.end)) / 2 - time);
      const [nearest] = [...stops].sort((a, b) => distance(a) - distance(b));
      if (nearest) choose.current(nearest);
    });
    holder.current?.replaceChildren(chart);
  }, [timeline, stops, marked, width]);

  const caption = marked ? described(marked, timeline.unit) : `Commits by ${timeline.unit}`;
  const stopOf = (input: HTMLInputElement) => stops[input.valueAsNumber];
  return (
    <div class="timeline">
      <div ref={holder} class="timeline-chart" aria-hidden="true" />
      <div class="timeline-slider">
        {stops.length > 1 && (
          <input
            type="range"
            aria-label="Period"
            aria-valuetext={caption}
            min={0}
            max={stops.length - 1}
            value={marked ? stops.indexOf(marked) : stops.length - 1}
            onInput={(event) => hold(stopOf(event.currentTarget))}
            onChange={(event) => {
              const period = stopOf(event.currentTarget);
              hold(undefined);
              if (period) onChoose(period);
            }}
          />
        )}
        <span>{caption}</span>
        {timeline.incomplete && <span class="timeline-note">{timeline.incomplete}</span>}
      </div>
    </div>
  );
}
