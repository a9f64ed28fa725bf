import { go, hrefWith, param } from "../../shell/router";

const SHORT_ID = 10;

export function shortened(revision: string): string {
  return /^[0-9a-f]{40,}$/.test(revision) ? revision.slice(0, SHORT_ID) : revision;
}

function RevisionField({ name, label, placeholder }: { name: string; label: string; placeholder: string }) {
  return (
    <label class="picker">
      {label}
      <input
        // A new address replaces what was typed.
        key={param(name)}
        name={name}
        size={12}
        placeholder={placeholder}
        autocomplete="off"
        spellcheck={false}
        defaultValue={shortened(param(name))}
      />
    </label>
  );
}

/** The two ends of the comparison, as any revisions that git knows. */
export function Revisions() {
  function onSubmit(event: Event) {
    event.preventDefault();
    const fields = new FormData(event.currentTarget as HTMLFormElement);
    const typed = (name: string) => String(fields.get(name)).trim();
    go(hrefWith({ commit: typed("commit"), base: typed("base"), until: "" }));
  }

  return (
    <form class="controls" onSubmit={onSubmit}>
      <RevisionField name="commit" label="At" placeholder="the work tree" />
      <RevisionField name="base" label="Against" placeholder="nothing" />
      <button type="submit">Draw</button>
    </form>
  );
}
