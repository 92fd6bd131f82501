import { action, api, isOperator, post, repeat, showProblem } from "../api.js";
import { $, html } from "../dom.js";
import { PagedTable, RESULT_COLUMNS, SHARES_COLUMN, agentLink, badge } from "../tables.js";
import { when } from "../words.js";

const command = (token) =>
  `plyground connect ${location.origin} my_agent.py:MyAgent --token ${token}`;

const agents = new PagedTable(
  $("#agents"),
  "/api/agents?limit=25",
  [
    ["Agent", (agent) => [agentLink(agent.name), " ", badge(agent.state)], "name"],
    ...RESULT_COLUMNS,
    SHARES_COLUMN,
  ],
  "No agent has played yet.",
);

const revokeButton = ({ id, bot }) =>
  html(
    "button",
    {
      class: "danger",
      "aria-label": `Revoke the token of ${bot}`,
      onclick: action(async () => {
        if (!confirm(`Revoke the token of ${bot}? The bot is cut off at once.`)) return;
        await api(`/api/tokens/${id}`, { method: "DELETE" });
        $("#issued").hidden = true;
        await load();
      }),
    },
    "Revoke",
  );

const tokens = new PagedTable(
  $("#tokens"),
  "/api/tokens?limit=25",
  [
    ["Holder", (token) => token.bot ?? html("em", {}, "you, the operator"), "name"],
    ["Issued", (token) => when(token.created), "muted wide"],
    ["", (token) => token.bot !== null && revokeButton(token), "number"],
  ],
  "",
);

const load = () => Promise.all([agents.load(), isOperator() && tokens.load()]);

$("#issue").onsubmit = action(async ({ target }) => {
  const bot = target.elements.bot.value.trim();
  const isTaken = Object.hasOwn((await api("/api/catalogue")).bots, bot);
  if (isTaken && !confirm(`${bot} has a token, which will stop working. Issue a new one?`)) return;
  const { token } = await post("/api/tokens", { bot });
  $("#issued p").textContent =
    `Give this line to the author of ${bot}. The token is not shown again.`;
  $("#issued pre").textContent = command(token);
  $("#issued").hidden = false;
  target.reset();
  await load();
});

$("#invitation").textContent = command("TOKEN");
load().catch(showProblem);
repeat(5, () => agents.load());
