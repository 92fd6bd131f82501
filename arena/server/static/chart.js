// A line chart, drawn at its element's own width so that its text keeps its size on a phone.
import { html, svg } from "./dom.js";

const LEFT = 46,
  RIGHT = 16,
  TOP = 10,
  BOTTOM = 36;

/** About `wanted` round numbers between two bounds. */
function ticks(low, high, wanted, least = 0) {
  const rough = (high - low) / wanted;
  const power = 10 ** Math.floor(Math.log10(rough));
  const step = Math.max(least, power * [1, 2, 5, 10].find((factor) => factor * power >= rough));
  const first = Math.ceil(low / step);
  return Array.from(
    { length: Math.floor(high / step) - first + 1 },
    (_, index) => (first + index) * step,
  );
}

const label = (number) =>
  number
    .toLocaleString("en", { notation: Math.abs(number) < 1e4 ? "standard" : "compact" })
    .replace("-", "−");

export class Chart {
  constructor(element, { title, across, height = 230, onPick }) {
    Object.assign(this, { element, title, across, height, onPick });
    new ResizeObserver(
      () => element.clientWidth !== this.width && requestAnimationFrame(() => this.draw()),
    ).observe(element);
  }

  /** `series` are `{name, points: [[x, y]]}`, and `bounds` are dashed `{name, y}`. */
  show(series, { bounds = [], cursor, until = 1 } = {}) {
    Object.assign(this, { series, bounds, cursor, until });
    this.draw();
  }

  draw() {
    const { element, series = [], height } = this;
    const width = (this.width = element.clientWidth);
    const all = series.flatMap((line) => line.points);
    if (!all.length || !width)
      return element.replaceChildren(html("p", { class: "empty" }, "Nothing to draw yet."));

    const values = [0, ...all.map(([, value]) => value), ...this.bounds.map((bound) => bound.y)];
    const margin = 0.08 * (Math.max(...values) - Math.min(...values)) || 1;
    const low = Math.min(...values) - margin,
      high = Math.max(...values) + margin;
    const last = Math.max(this.until, ...all.map(([place]) => place));
    const x = (place) => LEFT + (place / last) * (width - LEFT - RIGHT);
    const y = (value) => TOP + ((high - value) / (high - low)) * (height - TOP - BOTTOM);
    const level = (value, kind) =>
      svg("line", { class: kind, x1: LEFT, x2: x(last), y1: y(value), y2: y(value) });
    const text = (x, y, anchor, words) => svg("text", { x, y, "text-anchor": anchor }, words);

    const picture = svg(
      "svg",
      { width, height, role: "img", "aria-label": this.title },
      ticks(low, high, height / 40).flatMap((value) => [
        level(value, "rule"),
        text(LEFT - 7, y(value) + 4, "end", label(value)),
      ]),
      ticks(0, last, width / 90, 1).map((place) =>
        text(x(place), height - 21, "middle", label(place)),
      ),
      text(x(last / 2), height - 4, "middle", this.across),
      this.bounds.flatMap((bound) => [
        level(bound.y, "bound"),
        text(LEFT + 4, y(bound.y) - 4, "start", bound.name),
      ]),
      series.map((line, index) =>
        svg(
          "g",
          { class: `series-${index}` },
          svg("polyline", {
            points: line.points.map(([place, value]) => `${x(place)},${y(value)}`).join(" "),
          }),
          line.points
            .slice(-1)
            .map(([place, value]) => svg("circle", { cx: x(place), cy: y(value), r: 3 })),
        ),
      ),
      this.cursor != null &&
        svg("line", {
          class: "cursor",
          x1: x(this.cursor),
          x2: x(this.cursor),
          y1: TOP,
          y2: y(low),
        }),
    );
    picture.onclick = (event) => {
      const across = event.clientX - picture.getBoundingClientRect().left;
      this.onPick?.(Math.round(((across - LEFT) / (width - LEFT - RIGHT)) * last));
    };
    const legend = series.map(
      (line, index) =>
        line.points.length > 0 &&
        html("li", { class: `series-${index}` }, html("span", {}, line.name)),
    );
    element.replaceChildren(picture, html("ul", { class: "legend" }, legend));
  }
}
