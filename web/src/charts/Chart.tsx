import { type PlotOptions, plot } from "@observablehq/plot";
import { useEffect } from "preact/hooks";
import { useWidth } from "./width";
import "./charts.css";

interface Props<Datum> {
  /** What a screen reader says of it. Its figures are in a table too. */
  label: string;
  /** It is drawn again when this changes, so keep it with useMemo. */
  options: PlotOptions;
  onPick?: (datum: Datum) => void;
}

export function Chart<Datum>({ label, options, onPick }: Props<Datum>) {
  const [place, width] = useWidth();
  useEffect(() => {
    if (!width) return;
    const chart = plot({ width, ...options });
    for (const part of chart.querySelectorAll("[aria-label]")) part.removeAttribute("aria-label");
    chart.addEventListener("click", () => chart.value && onPick?.(chart.value));
    place.current?.replaceChildren(chart);
  }, [options, width, onPick, place]);
  return <div class={onPick ? "chart is-pickable" : "chart"} role="img" aria-label={label} ref={place} />;
}
