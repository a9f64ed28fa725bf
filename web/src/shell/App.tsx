import type { ComponentType } from "preact";
import { useEffect, useErrorBoundary, useState } from "preact/hooks";
import { connection, repository, revision, server } from "../api/live";
import { Empty, Loading, Problem } from "../components/states";
import { Prose } from "../components/words";
import { JumpBox } from "./JumpBox";
import { KeysDialog } from "./KeysDialog";
import { param, screenPath } from "./router";
import { Sidebar } from "./Sidebar";
import { SCREENS, type Screen } from "./screens";
import { onKey, openDialog } from "./shortcuts";

export function App() {
  useEffect(() => {
    addEventListener("keydown", onKey);
    return () => removeEventListener("keydown", onKey);
  }, []);
  return (
    <>
      <a class="skip" href="#screen">
        Skip to the screen
      </a>
      <Sidebar />
      <main id="screen" tabIndex={-1}>
        <Banner />
        <Contents />
      </main>
      {openDialog.value === "jump" && <JumpBox />}
      {openDialog.value === "keys" && <KeysDialog />}
    </>
  );
}

function Banner() {
  const problem = repository.value?.problem;
  const warning =
    connection.value === "lost"
      ? "The server is away, so this page may be out of date. It catches up once `ken ui` runs again."
      : problem && `Edits do not show for now: ${problem}`;
  if (!warning) return null;
  return (
    <p class="banner" role="alert">
      <Prose>{warning}</Prose>
    </p>
  );
}

function Contents() {
  const screen = SCREENS.find(({ path }) => path === screenPath());
  if (connection.value === "refused") {
    return <Empty title="This page needs its token">Open the address that `ken ui` printed.</Empty>;
  }
  if (!screen) return <Empty title="There is no such screen">Pick one from the menu.</Empty>;
  if (!repository.value) return <Loading />;
  if (!repository.value.epoch)
    return repository.value.problem ? (
      <Empty title="It could not be read">Mend that, and start `ken ui` again.</Empty>
    ) : (
      <FirstIndex />
    );
  return <Loaded key={screen.path + param("in")} screen={screen} />;
}

function FirstIndex() {
  const work = server.value?.work;
  return (
    <div class="first-index" role="status" aria-busy="true">
      <h1>Reading {repository.value?.folder}</h1>
      <progress aria-label="Progress" max={work?.total || 1} value={work?.total ? work.done : undefined} />
      <p class="faint">{work?.stage}</p>
    </div>
  );
}

function Loaded({ screen }: { screen: Screen }) {
  const [loaded, setLoaded] = useState<{ default: ComponentType }>();
  const [failedAt, setFailedAt] = useState<number>();
  const [fault, retry] = useErrorBoundary((error) => console.error(error));

  useEffect(() => {
    scrollTo(0, 0);
    screen.load().then(setLoaded, () => setFailedAt(revision.peek()));
  }, [screen]);

  // A browser remembers a module that it could not fetch, so only a reload gets it from the server that is back.
  if (failedAt !== undefined && revision.value > failedAt) location.reload();

  if (fault) return <Problem message={`this screen failed: ${fault}`} onRetry={retry} />;
  if (failedAt !== undefined) return <Problem message="this screen could not be fetched" />;
  return loaded ? <loaded.default /> : <Loading />;
}
