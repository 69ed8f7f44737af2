// Shows the plots of a Canvas (canvas.py), with the help of bokeh.js. All numbers come from Python.

const PLAY_SECONDS = 8;
const ARRAYS = { uint8: Uint8Array, float32: Float32Array, float64: Float64Array };
const MARKS = { circle: "●", diamond: "◆", square: "■", triangle: "▲", star: "★", cross: "✕" };
const page = (window.bclwidgets ??= {});

// In a notebook's command mode, Jupyter would take the arrows and Enter from a lab's controls.
page.keys ??= ({ target, ctrlKey, metaKey, shiftKey }) =>
  target.closest?.(".bcl-lab") && target.toggleAttribute("data-lm-suppress-shortcuts", !(ctrlKey || metaKey || shiftKey));
addEventListener("keydown", page.keys, true);

function element(parent, tag, name, properties = {}) {
  const child = Object.assign(document.createElement(tag), { className: `bcl-${name}` }, properties);
  return parent.appendChild(child);
}

async function loadBokeh(model, version) {
  if (!window.Bokeh?.[version]) {
    const library = await model.widget_manager.get_model(model.get("library"));
    const src = URL.createObjectURL(new Blob([library.get("source")], { type: "text/javascript" }));
    await new Promise((onload, onerror) => element(document.head, "script", "bokeh", { src, onload, onerror }));
    URL.revokeObjectURL(src);
  }
  return window.Bokeh[version];
}

function decode(value) {
  if (Array.isArray(value)) return value.map(decode);
  if (value === null || typeof value !== "object") return value;
  if (!value.bytes) return mapValues(value, decode);
  const { buffer, byteOffset, byteLength } = value.bytes;
  const array = new ARRAYS[value.dtype](buffer.slice(byteOffset, byteOffset + byteLength));
  return Object.assign(array, { axes: value.shape });
}

const mapValues = (object, change) =>
  Object.fromEntries(Object.entries(object).map(([key, value]) => [key, change(value)]));

// One frame of a film's column, `fraction` of the way through.
function frameOf(column, fraction) {
  const [count, ...axes] = column.axes;
  const size = column.length / count;
  const index = Math.round(fraction * (count - 1));
  return Object.assign(column.slice(index * size, (index + 1) * size), { axes });
}

// Play, pause and scrub. Returns a function that tells the player what the clock reads.
function player(parent, seek, signal) {
  const bar = element(parent, "div", "player", { hidden: true });
  const button = element(bar, "button", "play", { textContent: "Play" });
  const range = { type: "range", min: 0, max: 1, step: 0.002, value: 1, ariaLabel: "time" };
  const slider = element(bar, "input", "scrub", range);
  const readout = element(bar, "span", "time");
  let request = null;
  const pause = () => {
    cancelAnimationFrame(request);
    request = null;
    button.textContent = "Play";
  };
  button.onclick = () => {
    if (request !== null) return pause();
    const start = performance.now() - (slider.value % 1) * PLAY_SECONDS * 1000;
    const tick = () => {
      request = requestAnimationFrame(tick);
      slider.value = (performance.now() - start) / (PLAY_SECONDS * 1000);
      seek(slider.valueAsNumber);
      if (slider.valueAsNumber === 1) pause();
    };
    button.textContent = "Pause";
    tick();
  };
  slider.oninput = () => (pause(), seek(slider.valueAsNumber));
  signal.addEventListener("abort", pause);
  return (time) => {
    bar.hidden = false;
    readout.textContent = `t = ${Number(time.toPrecision(3))}`;
  };
}

// The words around one plot, and the box that Bokeh fills.
function panel(parent, plot, recolor) {
  const figure = element(parent, "figure", "plot");
  figure.dataset.plot = plot.name;
  figure.style.cssText = `--share: ${plot.width}; --height: ${plot.height}px`;
  const [title, keys, y_label, box, x_label] = ["title", "keys", "y", "box", "x"].map((name) =>
    element(figure, "div", name),
  );
  box.role = "img";
  const write = (changes) => {
    const words = { ...plot, ...changes };
    for (const [name, node] of Object.entries({ title, x_label, y_label })) {
      if (node.textContent !== words[name]) node.textContent = words[name];
    }
    box.ariaLabel = words.title;
    keys.replaceChildren();
    for (const [label, color, mark] of words.keys) {
      const key = element(keys, "span", "key");
      element(key, "i", mark, { textContent: MARKS[mark] ?? "" }).style.color = recolor(color);
      key.append(label);
    }
  };
  write({});
  return { box, write };
}

// Builds the plots in the theme's colours, and keeps them up to date until `signal` aborts.
async function show(model, stage, signal) {
  const { plots, names, version, ink, paper } = model.get("blueprint");
  const { color, backgroundColor } = getComputedStyle(stage);
  const recolor = (text) => text.replaceAll(ink, color).replaceAll(paper, backgroundColor);
  stage.replaceChildren();
  const row = element(stage, "div", "plots");
  const panels = plots.map((plot) => panel(row, plot, recolor));
  const films = new Map();
  let fraction = 1;
  const seek = (to) => {
    fraction = to;
    for (const [name, film] of films) fill(name, mapValues(film, (column) => frameOf(column, to)));
  };
  const tell = player(stage, seek, signal);

  const Bokeh = await (page[version] ??= loadBokeh(model, version));
  const figures = [];
  for (const [index, plot] of plots.entries()) {
    if (signal.aborted) return;
    const item = JSON.parse(recolor(JSON.stringify(plot.item)));
    const send = (gesture) => model.send({ plot: plot.name, ...gesture });
    figures.push(await mountPlot(Bokeh, item, panels[index].box, send, signal));
  }
  if (signal.aborted) return;

  function fill(name, columns) {
    if (name === "clock") tell(columns.time[0]);
    const data = mapValues(columns, (column) => {
      if (column.axes?.length === 2) return [asImage(Bokeh, column, column.axes)];
      return column === columns.color ? column.map(recolor) : column;
    });
    for (const { document } of figures) document.get_model_by_name(name)?.setv({ data }, { check_eq: false });
  }

  function apply(name) {
    const value = decode(model.get(`scene_${name}`) ?? null);
    const index = plots.findIndex((plot) => plot.name === name);
    films.delete(name);
    if (value === null) return;
    if (index >= 0) {
      const { x_range, y_range } = figures[index];
      x_range.setv({ start: value.x[0], end: value.x[1] });
      y_range.setv({ start: value.y[0], end: value.y[1] });
      panels[index].write(value);
    } else if (value.film) {
      films.set(name, value.film);
      fill(name, mapValues(value.film, (column) => frameOf(column, fraction)));
    } else {
      fill(name, value);
    }
  }

  for (const name of names) {
    const listener = () => apply(name);
    model.on(`change:scene_${name}`, listener);
    signal.addEventListener("abort", () => model.off(`change:scene_${name}`, listener));
    apply(name);
  }
  row.dataset.drawn = "";
}

function render({ model, el }) {
  el.classList.add("bcl-canvas");
  const stage = element(el, "div", "stage");
  const bar = element(el, "progress", "progress", { ariaLabel: "progress" });
  const sentence = element(el, "p", "sentence", { role: "status" });
  const status = {
    state: (value) => (el.dataset.state = value),
    progress: (value) => (bar.value = value),
    sentence: (value) => (sentence.textContent = value),
    // anywidget drops the listener with which ipywidgets would do this.
    _dom_classes: (names) => el.classList.toggle("bcl-hidden", names.includes("bcl-hidden")),
  };
  for (const [name, write] of Object.entries(status)) {
    model.on(`change:${name}`, () => write(model.get(name)));
    write(model.get(name));
  }

  let current = new AbortController();
  const rebuild = () => {
    current.abort();
    current = new AbortController();
    show(model, stage, current.signal);
  };
  // The element is attached only after render returns, and Bokeh needs it on the page.
  const attached = new ResizeObserver(() => {
    if (!stage.offsetWidth) return;
    attached.disconnect();
    // The stage's colour follows the theme, and lab.css has it announce each change.
    stage.ontransitionend = ({ target }) => target === stage && rebuild();
    rebuild();
  });
  attached.observe(stage);
  return () => {
    attached.disconnect();
    current?.abort();
    stage.ontransitionend = null;
    // Jupyter keeps closed widgets, and through these two it would keep the plots.
    current = null;
    stage.replaceChildren();
  };
}

export default { render };
