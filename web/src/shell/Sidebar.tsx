import { Keyboard, Moon, Search, Sun } from "lucide-preact";
import { useEffect } from "preact/hooks";
import { connection, repository, server } from "../api/live";
import { go, hrefOf, screenPath } from "./router";
import { SCREENS } from "./screens";
import { openDialog } from "./shortcuts";
import { switchTheme, theme } from "./theme";

export function Sidebar() {
  const present = screenPath();
  // In a narrow window the menu scrolls sideways.
  useEffect(() => {
    document.querySelector(".sidebar [aria-current]")?.scrollIntoView({ block: "nearest", inline: "center" });
  }, [present]);
  const isDark = theme.value === "dark";
  const isConnected = connection.value === "live";
  const isLive = isConnected && !repository.value?.problem;
  return (
    <header class="sidebar">
      <div class="brand">
        <img src="/static/icon.svg" alt="ken" width="26" height="26" />
        <RepositoryPicker />
      </div>
      <button type="button" class="jump" onClick={() => (openDialog.value = "jump")}>
        <Search size={15} aria-hidden /> <span>Jump to</span> <kbd aria-hidden>/</kbd>
      </button>
      <nav aria-label="Screens">
        {SCREENS.map(({ path, title, icon: Icon }) => (
          <a key={path} href={hrefOf(path)} aria-current={path === present ? "page" : undefined}>
            <Icon size={16} aria-hidden /> {title}
          </a>
        ))}
      </nav>
      <div class="tools">
        <span class={isLive ? "pulse is-live" : "pulse"}>
          {isConnected ? `${isLive ? "Live" : "Paused"}, epoch ${repository.value?.epoch}` : "Not connected"}
        </span>
        <button type="button" class="quiet" aria-label="Keys" onClick={() => (openDialog.value = "keys")}>
          <Keyboard size={16} aria-hidden />
        </button>
        <button
          type="button"
          class="quiet"
          aria-label={isDark ? "Light theme" : "Dark theme"}
          onClick={switchTheme}
        >
          {isDark ? <Sun size={16} aria-hidden /> : <Moon size={16} aria-hidden />}
        </button>
      </div>
    </header>
  );
}

function RepositoryPicker() {
  const all = server.value?.repositories ?? [];
  if (all.length < 2) return <strong>{repository.value?.folder ?? "ken"}</strong>;
  return (
    <select
      aria-label="Repository"
      value={repository.value?.name}
      onChange={(event) => go(hrefOf(screenPath(), { in: event.currentTarget.value }))}
    >
      {all.map(({ name }) => (
        <option key={name} value={name}>
          {name}
        </option>
      ))}
    </select>
  );
}
