// The stream of epochs, and what follows from it: every open query runs again when `revision` grows.

import { computed, signal } from "@preact/signals";
import { param } from "../shell/router";
import { remembered } from "../shell/storage";
import { failureOf, request } from "./client";
import { token } from "./token";
import type { Schemas } from "./types";

const RETRY_MILLISECONDS = 1000;
const UNAUTHORIZED = 401;

export const connection = signal<"opening" | "live" | "lost" | "refused">("opening");
export const server = signal<Schemas["ServerState"] | null>(null);
export const revision = signal(0);

/** The one that the address picks. */
export const repository = computed(() => {
  const all = server.value?.repositories ?? [];
  return all.find((one) => one.name === param("in")) ?? all[0];
});

export function askAgain(): void {
  revision.value += 1;
}

let stream: EventSource | undefined;
let retry: number | undefined;
let hasMissedNews = false;

function heard(state: Schemas["ServerState"]): void {
  const before = server.value;
  if (before && before.version !== state.version) location.reload();
  server.value = state;
  connection.value = "live";
  const hasChanged = before && JSON.stringify(before.repositories) !== JSON.stringify(state.repositories);
  // While the graph cannot follow the files, the last answers stay up, under the banner that says so.
  if ((hasChanged || hasMissedNews) && !repository.value?.problem) askAgain();
  hasMissedNews = false;
}

function close(): void {
  clearTimeout(retry);
  stream?.close();
  hasMissedNews = server.value !== null;
}

/** A stream does not say why it ended, so a plain request finds out. */
async function recover(): Promise<void> {
  close();
  try {
    await request("server");
  } catch (error) {
    connection.value = failureOf(error).status === UNAUTHORIZED ? "refused" : "lost";
  }
  if (connection.value !== "refused" && !document.hidden) retry = setTimeout(open, RETRY_MILLISECONDS);
}

function open(): void {
  close();
  stream = new EventSource(`/api/events?${new URLSearchParams({ token })}`);
  stream.addEventListener("epoch", (event) => heard(JSON.parse(event.data)));
  stream.addEventListener("error", recover);
}

export function listen(): void {
  // Another tab may bring the token that this one lacks.
  addEventListener("storage", () => {
    if (connection.value === "refused" && (remembered("token") ?? "") !== token) location.reload();
  });
  if (!token) {
    connection.value = "refused";
    return;
  }
  open();
  // A browser allows six connections to a server, so hidden tabs give theirs up.
  document.addEventListener("visibilitychange", () => (document.hidden ? close() : open()));
}
