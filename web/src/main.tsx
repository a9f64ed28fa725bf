import { render } from "preact";
import "./styles/base.css";
import "./styles/shell.css";
import "./styles/components.css";
import { listen } from "./api/live";
import { App } from "./shell/App";
import { followLinks } from "./shell/router";
import { followScrolling } from "./shell/scrolling";

followLinks();
followScrolling();
listen();
const place = document.getElementById("app");
if (place) render(<App />, place);
