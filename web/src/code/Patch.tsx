import type { Schemas } from "../api/types";
import "./source.css";

const LOOKS: Record<string, string> = { "+": "line is-added", "-": "line is-removed" };

export function Patch({ hunks }: { hunks: Schemas["Hunk"][] }) {
  return (
    <div class="source scrolls" tabIndex={0}>
      {hunks.map((hunk) => {
        let number = hunk.new_line - 1;
        return (
          <div key={hunk.new_line} class="hunk">
            {hunk.lines.map((text, index) => (
              <div key={index} class={LOOKS[text.charAt(0)] ?? "line"}>
                <span data-line={text.startsWith("-") ? "" : ++number} />
                <span>{text}</span>
              </div>
            ))}
          </div>
        );
      })}
    </div>
  );
}
