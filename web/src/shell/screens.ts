// The table of screens. Each is fetched when it is first opened, with the libraries that it needs.

import {
  Activity,
  Boxes,
  FileCode,
  Flame,
  GitCompareArrows,
  GitPullRequest,
  History,
  House,
  Layers,
  type LucideIcon,
  PackageOpen,
  Search,
  Tags,
  Waypoints,
} from "lucide-preact";
import type { ComponentType } from "preact";

export interface Screen {
  path: string;
  title: string;
  icon: LucideIcon;
  /** Opens it, after `g`. */
  key: string;
  load: () => Promise<{ default: ComponentType }>;
}

export const SCREENS: Screen[] = [
  { path: "/", title: "Home", icon: House, key: "h", load: () => import("../screens/Home") },
  { path: "/search", title: "Search", icon: Search, key: "s", load: () => import("../screens/Search") },
  { path: "/symbol", title: "Code", icon: FileCode, key: "f", load: () => import("../screens/code/Code") },
  {
    path: "/change",
    title: "Change",
    icon: GitCompareArrows,
    key: "c",
    load: () => import("../screens/Change"),
  },
  {
    path: "/graph",
    title: "Graph",
    icon: Waypoints,
    key: "g",
    load: () => import("../screens/graphs/Graph"),
  },
  {
    path: "/architecture",
    title: "Architecture",
    icon: Layers,
    key: "a",
    load: () => import("../screens/graphs/Architecture"),
  },
  { path: "/hotspots", title: "Hotspots", icon: Flame, key: "o", load: () => import("../screens/Hotspots") },
  {
    path: "/context",
    title: "Context",
    icon: PackageOpen,
    key: "x",
    load: () => import("../screens/Context"),
  },
  { path: "/concepts", title: "Concepts", icon: Tags, key: "n", load: () => import("../screens/Concepts") },
  {
    path: "/history",
    title: "History",
    icon: History,
    key: "i",
    load: () => import("../screens/history/History"),
  },
  {
    path: "/github",
    title: "GitHub",
    icon: GitPullRequest,
    key: "p",
    load: () => import("../screens/github/GitHub"),
  },
  { path: "/usage", title: "Usage", icon: Activity, key: "u", load: () => import("../screens/Usage") },
  {
    path: "/workspace",
    title: "Workspace",
    icon: Boxes,
    key: "w",
    load: () => import("../screens/Workspace"),
  },
];
