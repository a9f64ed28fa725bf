// A screen's whole state is in its address: the path names the screen, and the query holds the rest.

import { signal } from "@preact/signals";
import "../api/token";
import { keepPosition, stopReturning } from "./scrolling";

export type State = Record<string, string | number | boolean | null | undefined>;

const address = signal(new URL(location.href));

export function screenPath(): string {
  return address.value.pathname;
}

export function param(name: string): string {
  return address.value.searchParams.get(name) ?? "";
}

export function numberParam(name: string, otherwise: number): number {
  const value = Number(param(name) || Number.NaN);
  return Number.isInteger(value) ? value : otherwise;
}

/** The first choice is the default. */
export function choiceParam<Choice extends string>(
  name: string,
  choices: readonly [Choice, ...Choice[]],
): Choice {
  return choices.find((choice) => choice === param(name)) ?? choices[0];
}

/** The address of a screen, in the present repository unless `in` names another. Empty values are left out. */
export function hrefOf(path: string, state: State = {}): string {
  const query = new URLSearchParams();
  for (const [name, value] of Object.entries({ ...state, in: state.in ?? param("in") })) {
    if (value || value === 0) query.set(name, String(value));
  }
  return query.size ? `${path}?${query}` : path;
}

/** The present address with some of its state changed. */
export function hrefWith(changes: State): string {
  return hrefOf(screenPath(), { ...Object.fromEntries(address.value.searchParams), ...changes });
}

export function go(href: string): void {
  keepPosition();
  stopReturning();
  history.pushState(null, "", href);
  address.value = new URL(location.href);
}

/** For what is typed or dragged, which Back should not retrace. */
export function amend(changes: State): void {
  history.replaceState(history.state, "", hrefWith(changes));
  address.value = new URL(location.href);
}

export function followLinks(): void {
  addEventListener("popstate", () => {
    address.value = new URL(location.href);
  });
  addEventListener("click", (event) => {
    const link = event.target instanceof Element ? event.target.closest("a") : null;
    const href = link?.getAttribute("href");
    const opensElsewhere = event.ctrlKey || event.metaKey || event.shiftKey || event.altKey || link?.target;
    if (!href?.startsWith("/") || opensElsewhere || event.defaultPrevented) return;
    event.preventDefault();
    go(href);
  });
}
