import type { Schemas } from "../../api/types";
import { Badge } from "../../components/badges";
import { ago } from "../../components/words";

/** Neither news from GitHub nor a `git fetch` makes an epoch. */
export const POLL_SECONDS = 60;

export function Freshness({ synced_at, stale, problems }: Schemas["Freshness"]) {
  const warnings = [stale, ...problems].filter(Boolean).join("; ");
  return (
    <span class={warnings ? "warm" : undefined}>
      {synced_at && `Fetched ${ago(synced_at)}`}
      {warnings && `; ${warnings}`}
    </span>
  );
}

export function Labels({ labels }: { labels: string[] }) {
  return (
    <>
      {labels.map((label) => [
        <span key={label} class="badge violet">
          {label}
        </span>,
        " ",
      ])}
    </>
  );
}

export function StateOf({ pull }: { pull: Schemas["PullRequestHeader"] }) {
  const isDraft = pull.is_draft && pull.state === "open";
  const words = [
    isDraft ? "draft" : pull.state,
    pull.review_decision,
    pull.status && `checks ${pull.status}`,
    pull.has_conflicts && "conflicts",
  ];
  return <>{words.map((word) => word && [<Badge key={word}>{word}</Badge>, " "])}</>;
}
