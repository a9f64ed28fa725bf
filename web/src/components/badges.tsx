import { percent } from "./words";

const TONES: Record<string, string[]> = {
  good: ["added", "untracked", "open", "ok", "passed", "success", "approved", "high", "body"],
  warm: ["warning", "re-signed", "renamed", "stale", "pending", "negative", "possible", "weak", "medium"],
  bad: ["error", "removed", "deleted", "failed", "failure", "conflicts", "changes requested"],
  cool: ["edited", "modified", "merged", "signature"],
};
const KIND_TONES: Record<string, string[]> = {
  cool: ["function", "method", "constructor"],
  violet: ["class", "interface", "struct", "enum", "trait", "type"],
  warm: ["field", "property", "variable", "constant"],
  good: ["route", "test"],
};

function toneOf(word: string, tones: Record<string, string[]>): string {
  return Object.keys(tones).find((tone) => tones[tone]?.includes(word)) ?? "";
}

/** A state, such as "added" or "error", in its colour. */
export function Badge({ children }: { children: string }) {
  const word = children.toLowerCase().replaceAll("_", " ");
  return <span class={`badge ${toneOf(word.replace(/^checks /, ""), TONES)}`}>{word}</span>;
}

export function Kind({ kind }: { kind: string }) {
  return <span class={`kind ${toneOf(kind, KIND_TONES)}`}>{kind}</span>;
}

/** A share of the largest. The figure stands beside it, so it says nothing to a screen reader. */
export function Bar({ share }: { share: number }) {
  return (
    <span class="bar" aria-hidden>
      <span style={{ width: percent(share, 1) }} />
    </span>
  );
}

export function LineCounts({ added, deleted }: { added: number; deleted: number }) {
  return (
    <span class="line-counts">
      <span class="good">+{added}</span> <span class="bad">−{deleted}</span>
    </span>
  );
}
