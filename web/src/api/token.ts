// The token comes in the printed address. It is moved out of it, so that no copied link or screenshot holds it.

import { remember, remembered } from "../shell/storage";

function take(): string {
  const address = new URL(location.href);
  const given = address.searchParams.get("token");
  if (!given) return remembered("token") ?? "";
  remember("token", given);
  address.searchParams.delete("token");
  history.replaceState(null, "", address);
  return given;
}

export const token = take();
