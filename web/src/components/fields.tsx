// Controls whose values live in the address.

import { useEffect, useLayoutEffect, useRef, useState } from "preact/hooks";
import { amend, go, hrefWith, param, type State } from "../shell/router";
import { moveAmongEntries } from "./entries";

const TYPING_PAUSE_MILLISECONDS = 120;

/** The value, once it has stopped changing. */
export function useSettled<Value>(value: Value): Value {
  const [settled, settle] = useState(value);
  useEffect(() => {
    const timer = setTimeout(() => settle(value), TYPING_PAUSE_MILLISECONDS);
    return () => clearTimeout(timer);
  }, [value]);
  return settled;
}

interface QuestionProps {
  name: string;
  label: string;
  placeholder: string;
  /** The button that sends it. Without one, it counts as it is typed. */
  action?: string;
  /** The state that a new question ends. */
  clears?: State;
  hasFocus?: boolean;
}

export function QuestionBox({ name, label, placeholder, action, clears, hasFocus }: QuestionProps) {
  const asked = param(name);
  const [typed, setTyped] = useState(asked);
  const input = useRef<HTMLInputElement>(null);
  // An effect that ran after the next key press would take that letter away.
  useLayoutEffect(() => setTyped(asked), [asked]);
  useLayoutEffect(() => void (hasFocus && input.current?.focus()), [hasFocus]);

  function onInput(text: string) {
    setTyped(text);
    if (!action) amend({ [name]: text, ...clears });
  }

  function onSubmit(event: Event) {
    event.preventDefault();
    if (action) go(hrefWith({ [name]: typed.trim(), ...clears }));
    else moveAmongEntries(1);
  }

  return (
    <form class="question" onSubmit={onSubmit}>
      <input
        ref={input}
        type="text"
        aria-label={label}
        placeholder={placeholder}
        autocomplete="off"
        spellcheck={false}
        value={typed}
        onInput={(event) => onInput(event.currentTarget.value)}
        onKeyDown={(event) => {
          if (event.key === "ArrowDown") moveAmongEntries(1);
          if (event.key === "Escape") event.currentTarget.blur();
        }}
      />
      {action && (
        <button type="submit" class="primary">
          {action}
        </button>
      )}
    </form>
  );
}

interface PickerProps {
  name: string;
  label: string;
  /** Values and their titles. The first is the default. */
  choices: [string, string][];
}

export function Picker({ name, label, choices }: PickerProps) {
  const chosen = param(name) || choices[0]?.[0] || "";
  const isListed = choices.some(([value]) => value === chosen);
  return (
    <label class="picker">
      {label}
      <select value={chosen} onChange={(event) => go(hrefWith({ [name]: event.currentTarget.value }))}>
        {choices.map(([value, title]) => (
          <option key={value} value={value}>
            {title}
          </option>
        ))}
        {!isListed && <option value={chosen}>{chosen}</option>}
      </select>
    </label>
  );
}

export function Switch({ name, label }: { name: string; label: string }) {
  return (
    <label class="picker">
      <input
        type="checkbox"
        checked={Boolean(param(name))}
        onChange={(event) => go(hrefWith({ [name]: event.currentTarget.checked }))}
      />
      {label}
    </label>
  );
}
