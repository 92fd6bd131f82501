// Talking to the server. The operator's token is kept by the tab, and is never a cookie.
import { $, tell } from "./dom.js";

export const isOperator = () => sessionStorage.getItem("token") !== null;

export async function api(
  path,
  { method = "GET", body, token = sessionStorage.getItem("token") } = {},
) {
  const headers = {};
  if (token) headers.Authorization = `Bearer ${token}`;
  if (body) headers["Content-Type"] = "application/json";
  const response = await fetch(path, { method, headers, body: JSON.stringify(body) }).catch(() => {
    throw new Error("The server cannot be reached.");
  });
  const answer = await response.json().catch(() => ({ detail: response.statusText }));
  if (response.status === 401) {
    sessionStorage.removeItem("token");
    document.documentElement.classList.remove("signed-in");
  }
  if (!response.ok) throw new Error(answer.detail);
  return answer;
}

export const post = (path, body) => api(path, { method: "POST", body });

export function showProblem(error) {
  tell(
    $("#problem"),
    error?.message.replace(/^[a-z](?=[a-z]* )/, (letter) => letter.toUpperCase()),
  );
}

/** Wrap what a control does, so that a failure is shown and the last one is cleared. */
export const action = (work) => (event) => {
  if (event?.type === "submit") event.preventDefault();
  showProblem(null);
  return Promise.resolve()
    .then(() => work(event))
    .catch(showProblem);
};

/** Run `work` now and then, while the page is in view. A failure waits for the next turn. */
export function repeat(seconds, work) {
  setInterval(() => document.hidden || work().catch(() => {}), 1000 * seconds);
}

/** Follow server-sent events, and return what stops that. */
export function follow(path, handlers) {
  let source, retry;
  const close = () => (clearTimeout(retry), source?.close());
  // A browser has only six connections to a server, so a tab that is out of sight gives its up.
  const open = () => {
    close();
    if (document.hidden) return;
    source = new EventSource(path);
    for (const [name, handle] of Object.entries(handlers)) {
      source.addEventListener(name, (event) => handle(JSON.parse(event.data)));
    }
    source.onerror = () => (close(), (retry = setTimeout(open, 1000 + 2000 * Math.random())));
  };
  document.addEventListener("visibilitychange", open);
  open();
  return () => (close(), document.removeEventListener("visibilitychange", open));
}
