import { Dialog } from "./Dialog";
import { SCREENS } from "./screens";
import { SHORTCUTS } from "./shortcuts";

export function KeysDialog() {
  const all = [
    ...SHORTCUTS.map(({ key, meaning }) => ({ keys: [key], meaning })),
    ...SCREENS.map(({ key, title }) => ({ keys: ["g", key], meaning: title })),
  ];
  return (
    <Dialog label="Keys">
      <div class="keys">
        <h2>Keys</h2>
        <dl>
          {all.map(({ keys, meaning }) => (
            <div key={meaning}>
              <dt>
                {keys.map((key, index) => (
                  <kbd key={index}>{key}</kbd>
                ))}
              </dt>
              <dd>{meaning}</dd>
            </div>
          ))}
        </dl>
      </div>
    </Dialog>
  );
}
