import { useEffect, useRef, useState } from "preact/hooks";
import { call, failureOf } from "../../api/client";
import { askAgain } from "../../api/live";
import { useQuery } from "../../api/queries";
import type { Schemas } from "../../api/types";
import { Badge } from "../../components/badges";
import { Panel } from "../../components/layout";
import { refOf, SymbolLink } from "../../components/links";
import { Answer, Empty } from "../../components/states";
import { ago } from "../../components/words";
import { type Draft, draftOf } from "./drafts";
import "./notes.css";

export function Notes({ of }: { of: string }) {
  const notes = useQuery("note_list", { ref: of }, { everySeconds: 10 });
  const draft = draftOf();
  const isAdding = draft.text !== undefined;
  const add = (
    <button type="button" class="link" onClick={() => draft.set("")}>
      Add a note
    </button>
  );
  return (
    <Panel title="Notes" count={notes.data?.notes.length} aside={!isAdding && add}>
      <Answer query={notes}>
        {(data) =>
          data.notes.length
            ? data.notes.map((note) => <Note key={note.id} note={note} of={of} />)
            : !isAdding && <Empty>Agents get a note whenever they read its code.</Empty>
        }
      </Answer>
      {isAdding && <Editor draft={draft} save={(text) => call("note_add", { ref: of, text })} />}
    </Panel>
  );
}

function Note({ note, of }: { note: Schemas["Note"]; of: string }) {
  const draft = draftOf(note.id);
  if (draft.text !== undefined) {
    return (
      <Editor
        draft={draft}
        save={(text) => call("note_edit", { id: note.id, text })}
        remove={() => call("note_rm", { ids: [note.id] })}
      />
    );
  }
  return (
    <article class="note">
      <p>{note.text}</p>
      <div>
        {note.symbol && refOf(note.symbol) !== of && <SymbolLink symbol={note.symbol} />}
        {note.stale && <Badge>stale</Badge>}
        <span>{[note.author, ago(note.created)].filter(Boolean).join(", ")}</span>
        <button type="button" class="link" onClick={() => draft.set(note.text)}>
          Edit
        </button>
      </div>
    </article>
  );
}

interface EditorProps {
  draft: Draft;
  save: (text: string) => Promise<unknown>;
  remove?: () => Promise<unknown>;
}

/** What was typed stays until it is saved, whatever the server answers. */
function Editor({ draft, save, remove }: EditorProps) {
  const typed = draft.text ?? "";
  const close = () => draft.set(undefined);
  const [problem, setProblem] = useState("");
  const [isSending, setSending] = useState(false);
  const field = useRef<HTMLTextAreaElement>(null);
  useEffect(() => field.current?.focus(), []);

  async function send(write: () => Promise<unknown>) {
    setSending(true);
    try {
      await write();
      askAgain();
      close();
    } catch (error) {
      setProblem(failureOf(error).message);
      setSending(false);
    }
  }

  function onSubmit(event: Event) {
    event.preventDefault();
    if (!isSending) send(() => save(typed));
  }

  return (
    <form class="note" onSubmit={onSubmit}>
      <textarea
        ref={field}
        aria-label="Note"
        rows={3}
        value={typed}
        onInput={(event) => draft.set(event.currentTarget.value)}
        onKeyDown={(event) => event.key === "Enter" && (event.ctrlKey || event.metaKey) && onSubmit(event)}
      />
      {problem && (
        <p class="bad" role="alert">
          {problem}
        </p>
      )}
      <div>
        <button type="submit" class="primary" disabled={isSending || !typed.trim()}>
          Save
        </button>
        <button type="button" onClick={close}>
          Cancel
        </button>
        {remove && (
          <button type="button" class="link bad" disabled={isSending} onClick={() => send(remove)}>
            Remove
          </button>
        )}
      </div>
    </form>
  );
}
