// Notes that are being typed. They outlive their editor, which an edit on disk or a click can take away.

import { signal } from "@preact/signals";
import { param } from "../../shell/router";

const drafts = signal<Record<string, string | undefined>>({});

export interface Draft {
  /** Undefined while its editor is closed. */
  text?: string;
  set: (text?: string) => void;
}

/** Of a note, or else of a new one on the code that the address names. */
export function draftOf(noteId?: number): Draft {
  const key = JSON.stringify([param("in"), noteId ?? param("ref")]);
  return {
    text: drafts.value[key],
    set: (text) => {
      drafts.value = { ...drafts.value, [key]: text };
    },
  };
}
