import { useState } from "preact/hooks";
import { useQuery } from "../api/queries";
import { Kind } from "../components/badges";
import { useSettled } from "../components/fields";
import { hrefOfSymbol } from "../components/links";
import { closeDialog, Dialog } from "./Dialog";
import { go, hrefOf } from "./router";
import { SCREENS } from "./screens";

interface Choice {
  kind: string;
  label: string;
  detail: string;
  href: string;
}

function useChoices(typed: string): { choices: Choice[]; isLoading: boolean } {
  const query = useSettled(typed);
  const found = useQuery("find", query ? { query, limit: 12 } : null, { keepsLast: true });
  const screens = SCREENS.filter(({ title }) => title.toLowerCase().startsWith(typed.toLowerCase()));
  const choices: Choice[] = [
    ...screens.map(({ title, path }) => ({ kind: "screen", label: title, detail: "", href: hrefOf(path) })),
    ...(found.data?.symbols ?? []).map((symbol) => ({
      kind: symbol.kind,
      label: symbol.name,
      detail: symbol.kind === "file" ? "" : `${symbol.path}:${symbol.line}`,
      href: hrefOfSymbol(symbol),
    })),
  ];
  if (typed) choices.push({ kind: "ask", label: typed, detail: "", href: hrefOf("/search", { ask: typed }) });
  return { choices, isLoading: found.isLoading || query !== typed };
}

export function JumpBox() {
  const [typed, setTyped] = useState("");
  const [position, setPosition] = useState(0);
  const [isEntered, setEntered] = useState(false);
  const { choices, isLoading } = useChoices(typed.trim());
  const chosen = Math.min(position, choices.length - 1);

  function open(choice?: Choice) {
    closeDialog();
    if (choice) go(choice.href);
  }

  function onKeyDown(event: KeyboardEvent) {
    const step = { ArrowDown: 1, ArrowUp: -1 }[event.key];
    if (step) setPosition((chosen + step + choices.length) % choices.length);
    else if (event.key === "Enter") setEntered(true);
    else return;
    event.preventDefault();
  }

  // A quick Enter waits for the matches of what was typed.
  if (isEntered && !isLoading) queueMicrotask(() => open(choices[chosen]));

  return (
    <Dialog label="Jump to">
      <input
        class="jump-input"
        role="combobox"
        aria-label="A symbol, file or screen"
        aria-expanded="true"
        aria-controls="choices"
        aria-activedescendant={`choice-${chosen}`}
        placeholder="Jump to a symbol, file or screen"
        autocomplete="off"
        spellcheck={false}
        value={typed}
        onInput={(event) => {
          setTyped(event.currentTarget.value);
          setPosition(0);
        }}
        onKeyDown={onKeyDown}
      />
      <div id="choices" class="choices" role="listbox" aria-label="Matches" aria-busy={isLoading}>
        {choices.map((choice, index) => (
          <a
            key={choice.href + choice.kind}
            id={`choice-${index}`}
            role="option"
            tabIndex={-1}
            aria-selected={index === chosen}
            href={choice.href}
            onClick={closeDialog}
            ref={(element) => void (index === chosen && element?.scrollIntoView({ block: "nearest" }))}
          >
            <Kind kind={choice.kind} />
            <span class="name">{choice.label}</span>
            <span class="place">{choice.detail}</span>
          </a>
        ))}
      </div>
    </Dialog>
  );
}
