// The controls at the top of every page.
import { api } from "./api.js";
import { $, tell } from "./dom.js";

$("#theme").onclick = () => {
  const root = document.documentElement;
  const usual = matchMedia("(prefers-color-scheme: dark)").matches ? "dark" : "light";
  root.dataset.theme = (root.dataset.theme || usual) === "dark" ? "light" : "dark";
  localStorage.setItem("theme", root.dataset.theme);
};

const dialog = $("#sign-in-dialog");
$("#sign-in").onclick = () => dialog.showModal();
dialog.querySelector(".close").onclick = () => dialog.close();
dialog.querySelector("form").onsubmit = async (event) => {
  event.preventDefault();
  const token = $("#secret").value.trim();
  try {
    await api("/api/tokens?limit=1", { token });
    sessionStorage.setItem("token", token);
    location.reload();
  } catch {
    tell($("#sign-in-problem"), "The server did not accept that as the operator's token.");
  }
};

$("#sign-out").onclick = () => {
  sessionStorage.removeItem("token");
  location.reload();
};
