import { api, showProblem } from "../api.js";
import { $, html, refill, showPage } from "../dom.js";
import {
  PagedTable,
  RESULT_COLUMNS,
  agentLink,
  badge,
  figures,
  gamesOf,
  scoreOf,
} from "../tables.js";
import { count } from "../words.js";

const name = new URLSearchParams(location.search).get("name") ?? "";
const query = new URLSearchParams({ name, limit: 20 });
const withGame = (link, row) => [link, html("small", {}, row.game)];
const tournamentLink = (row) =>
  html(
    "a",
    { href: `/tournaments/${row.id}?${new URLSearchParams({ agent: name })}`, title: row.name },
    row.name,
  );

const list = (topic, first) =>
  new PagedTable(
    $(`#${topic}`),
    `/api/agent/${topic}?${query}`,
    [first, ...RESULT_COLUMNS],
    "No games yet.",
  ).load();

Promise.all([
  api(`/api/agent?${query}`),
  list("opponents", ["Opponent", (row) => withGame(agentLink(row.opponent), row), "name"]),
  list("tournaments", ["Tournament", (row) => withGame(tournamentLink(row), row), "name"]),
])
  .then(([agent]) => {
    showPage(name);
    $("#name").textContent = name;
    refill($("#state"), badge(agent.state));
    refill(
      $("#record"),
      figures({
        Games: count(gamesOf(agent)),
        Won: count(agent.wins),
        Drawn: count(agent.draws),
        Lost: count(agent.losses),
        Score: scoreOf(agent),
      }),
    );
  })
  .catch(showProblem);
