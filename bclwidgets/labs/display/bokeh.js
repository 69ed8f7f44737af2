// All that relies on BokehJS's private parts. canvas.py joins this file and canvas.js in one module.

// Puts a plot in `box` until `signal` aborts, and calls `send` with each tap or pick.
async function mountPlot(Bokeh, item, box, send, signal) {
  const view = await embed(Bokeh, item, box, signal);
  if (signal.aborted) return discard(Bokeh, view);
  signal.addEventListener("abort", () => discard(Bokeh, view));
  takeOverPainting(view);
  reportGestures(view, send);
  return view.model;
}

const asImage = (Bokeh, array, shape) => Bokeh.require("core/util/ndarray").ndarray(array, { shape });

// Bokeh never removes its viewport listener, which would keep every past plot in memory.
function embed(Bokeh, item, box, signal) {
  const run = async () => {
    const listen = visualViewport.addEventListener.bind(visualViewport);
    visualViewport.addEventListener = (type, listener) => listen(type, listener, { signal });
    try {
      const views = await Bokeh.embed.embed_item(item, box);
      return views.get_by_id(item.root_id);
    } finally {
      delete visualViewport.addEventListener;
    }
  };
  const view = Promise.resolve(page.embedding).then(run); // one at a time, as each patches the viewport
  page.embedding = view.then(() => {}, () => {});
  return view;
}

function discard(Bokeh, view) {
  const { document } = view.model;
  document.views_manager.clear();
  document.clear();
  Bokeh.documents.splice(Bokeh.documents.indexOf(document), 1);
}

function takeOverPainting(view) {
  // Bokeh does not clip the overlay layer to the axes. Only text may lie outside them.
  for (const renderer of view.model.renderers) {
    const value = renderer.glyph.type !== "Text";
    Object.defineProperty(view.views.get_one(renderer), "needs_clip", { value });
  }
  // Bokeh would wait on a timer, and measure the axes afresh. This paints in the next frame, and
  // measures only after a range has moved.
  let asked = false;
  let moved = false;
  for (const range of [view.model.x_range, view.model.y_range]) view.connect(range.change, () => (moved = true));
  const paint = () => {
    const method = moved ? "repaint" : "paint";
    asked = moved = view.invalidate_dataranges = false;
    if (!view.is_destroyed) view[method]();
  };
  view.schedule_paint = () => (asked ||= requestAnimationFrame(paint));
}

function reportGestures(view, send) {
  const plot = view.model;
  plot.subscribed_events = new Set(["tap", "selectiongeometry"]); // or the document never hears of them
  if (plot.tags.includes("taps")) {
    view.el.style.cursor = "crosshair";
    plot.document.on_event("tap", (_, { sx, sy, x, y }) => {
      if (view.frame.bbox.contains(sx, sy)) send({ x, y });
    });
  }
  plot.document.on_event("selectiongeometry", (_, { final, geometry }) => {
    for (const { data_source: source } of final ? plot.renderers : []) {
      const names = Array.from(source.selected.indices, (index) => source.data.name[index]);
      if (!names.length) continue;
      source.selected.clear();
      send({ names, lasso: geometry.type !== "point" });
    }
  });
}
