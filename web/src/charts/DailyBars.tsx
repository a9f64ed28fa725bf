import { rectY, ruleY } from "@observablehq/plot";
import { useMemo } from "preact/hooks";
import { Chart } from "./Chart";

const DAY = 86_400_000;
// A day or two of records would otherwise fill the chart with one bar.
const FEWEST_DAYS = 14;

interface Props {
  label: string;
  days: { date: string; value: number }[];
  format: (value: number) => string;
}

export function DailyBars({ label, days, format }: Props) {
  const options = useMemo(() => {
    const times = days.map(({ date }) => Date.parse(date));
    const end = Math.max(...times) + DAY;
    const bars = rectY(days, {
      x: ({ date }) => new Date(date),
      y: "value",
      interval: "day",
      inset: 1,
      fill: "var(--accent)",
      title: ({ date, value }) => `${date}\n${format(value)}`,
      tip: true,
    });
    return {
      height: 170,
      marginLeft: 52,
      x: { type: "utc" as const, domain: [Math.min(...times, end - FEWEST_DAYS * DAY), end], label: null },
      y: { grid: true, ticks: 4, label: null, tickFormat: format },
      marks: [bars, ruleY([0], { stroke: "var(--line)" })],
    };
  }, [days, format]);
  return <Chart label={label} options={options} />;
}
