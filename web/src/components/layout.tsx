import type { ComponentChildren } from "preact";
import { useEffect, useId } from "preact/hooks";
import { repository } from "../api/live";
import { hrefWith } from "../shell/router";
import { whole } from "./words";

interface PageProps {
  title: string;
  /** Shown in the title's place. */
  heading?: ComponentChildren;
  summary?: ComponentChildren;
  controls?: ComponentChildren;
  children: ComponentChildren;
}

export function Page({ title, heading, summary, controls, children }: PageProps) {
  const folder = repository.value?.folder;
  useEffect(() => {
    document.title = [...new Set([title, folder, "ken"])].join(" · ");
  }, [title, folder]);
  return (
    <div class="page">
      <div class="page-head">
        <div>
          <h1>{heading ?? title}</h1>
          {summary && <div class="summary">{summary}</div>}
        </div>
        {controls && <div class="controls">{controls}</div>}
      </div>
      {children}
    </div>
  );
}

interface PanelProps {
  title: string;
  count?: number;
  aside?: ComponentChildren;
  children: ComponentChildren;
}

export function Panel({ title, count, aside, children }: PanelProps) {
  const id = useId();
  return (
    <section class="panel" aria-labelledby={id}>
      <div class="panel-head">
        <h2 id={id}>{title}</h2>
        {count ? <span class="count">{whole(count)}</span> : null}
        {aside && <div class="aside">{aside}</div>}
      </div>
      {children}
    </section>
  );
}

export function Figures({ figures }: { figures: { label: string; value: string; remark?: string }[] }) {
  return (
    <dl class="figures">
      {figures.map(({ label, value, remark }) => (
        <div key={label}>
          <dt>{label}</dt>
          <dd>
            {value} <small>{remark}</small>
          </dd>
        </div>
      ))}
    </dl>
  );
}

interface TabsProps<Choice> {
  label: string;
  /** The part of the address that holds the choice. */
  name: string;
  chosen: Choice;
  choices: [Choice, string][];
}

export function Tabs<Choice extends string | number>({ label, name, chosen, choices }: TabsProps<Choice>) {
  return (
    <nav class="tabs" aria-label={label}>
      {choices.map(([choice, title]) => (
        <a
          key={choice}
          href={hrefWith({ [name]: choice })}
          aria-current={choice === chosen ? "true" : undefined}
        >
          {title}
        </a>
      ))}
    </nav>
  );
}
