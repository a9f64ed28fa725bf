// Which folders and groups are open, as the address keeps it.

import { param, type State } from "../../shell/router";

/** What a new subject ends. */
export const FRESH: State = { expand: "", collapse: "", node: "", limit: "", source: "", target: "" };

/** Ids may hold any character, so a list of them is written as JSON. */
export function asList(ids: string[]): string {
  return ids.length ? JSON.stringify(ids) : "";
}

function listParam(name: string): string[] {
  try {
    return [JSON.parse(param(name))].flat().filter((id) => typeof id === "string");
  } catch {
    return [];
  }
}

export function opened(): { expand: string[]; collapse: string[] } {
  return { expand: listParam("expand"), collapse: listParam("collapse") };
}

export function expanding(id: string): State {
  const { expand, collapse } = opened();
  return { expand: asList([...expand, id]), collapse: asList(collapse.filter((other) => other !== id)) };
}

export function collapsing(folder: string): State {
  const { expand, collapse } = opened();
  return {
    expand: asList(expand.filter((id) => !id.startsWith(folder))),
    collapse: asList([...collapse, folder]),
  };
}
