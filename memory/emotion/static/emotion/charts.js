// Draws each [data-figure]. Plotly is fetched once the first one comes into view.
(() => {
  const library = document.currentScript.dataset.plotly;
  const dark = matchMedia("(prefers-color-scheme: dark)");
  // Plotly adds a <style> for maps, which our policy would refuse, unless this id is taken.
  const MAP_STYLE = "17ae9e42e4fa3e7c06fe95ec91b1119e5a4c05dc79afabe050bbaba88da47580";
  let loading;

  function load() {
    return (loading ??= new Promise((onload, onerror) => {
      const taken = Object.assign(document.createElement("template"), { id: MAP_STYLE });
      document.head.append(taken, Object.assign(document.createElement("script"), { src: library, onload, onerror }));
    }));
  }

  // The server names colours by the stylesheet's tokens.
  function figureOf(plot) {
    const colours = { transparent: "rgba(0,0,0,0)" };
    const resolve = (name) => {
      if (!(name in colours)) {
        plot.style.color = `var(${name})`;
        colours[name] = getComputedStyle(plot).color;
      }
      return colours[name];
    };
    const resolved = (value) => (Array.isArray(value) ? value.map(resolve) : resolve(value));
    return JSON.parse(plot.dataset.figure, (key, value) => (key.endsWith("color") ? resolved(value) : value));
  }

  // Plotly works asynchronously, and throws if a plot is purged meanwhile. So its tasks take turns.
  const tasks = new WeakMap();
  function inTurn(plot, task) {
    tasks.set(plot, (tasks.get(plot) ?? Promise.resolve()).then(task));
  }

  function draw(plot) {
    inTurn(plot, async () => {
      if (!plot.isConnected) return;
      await Plotly.react(plot, { ...figureOf(plot), config: { displayModeBar: false, doubleClick: false } });
      if (plot.dataset.state === "drawn") return;
      plot.on("plotly_click", ({ points: [point] }) => point.customdata && follow(plot, point.customdata));
      plot.on("plotly_hover", ({ points: [point] }) => plot.classList.toggle("leads", Boolean(point.customdata)));
      plot.on("plotly_unhover", () => plot.classList.remove("leads"));
      plot.dataset.state = "drawn";
      resized.observe(plot);
    });
  }

  const resized = new ResizeObserver((entries) => {
    for (const { target: plot } of entries) {
      inTurn(plot, () => plot.checkVisibility() && Plotly.relayout(plot, { autosize: true }));
    }
  });

  const seen = new IntersectionObserver((entries) => {
    for (const { target } of entries.filter((entry) => entry.isIntersecting)) {
      seen.unobserve(target);
      load().then(
        () => draw(target),
        () => (target.dataset.state = "failed"),
      );
    }
  }, { rootMargin: "1200px" });

  htmx.onLoad((part) => {
    for (const plot of part.querySelectorAll("[data-figure]")) window.Plotly ? draw(plot) : seen.observe(plot);
  });

  document.addEventListener("htmx:beforeCleanupElement", ({ target }) => {
    if (!tasks.has(target)) return;
    inTurn(target, () => {
      resized.unobserve(target);
      Plotly.purge(target);
    });
  });

  dark.addEventListener("change", () => document.querySelectorAll("[data-state=drawn]").forEach(draw));

  // The address holds all that the reader has set. It changes at the gesture, before any answer.
  function remember(change) {
    const url = new URL(location);
    change(url.searchParams);
    history.replaceState(null, "", url);
  }

  // Within [data-picks], a link or a point picks a turn, and replaces only that part of the page.
  function follow(source, url) {
    const part = source.closest("[data-picks]");
    if (!part) return location.assign(url);
    const { searchParams } = new URL(url, location);
    remember((query) => searchParams.forEach((value, name) => query.set(name, value)));
    const options = { source: part, target: part, select: `#${part.id}`, swap: "outerHTML" };
    part.dataset.picked = searchParams.get("turn");
    // A later pick calls this request off, and a failure is shown by the page's own handlers.
    htmx.ajax("GET", location.href, options).catch(() => {});
  }

  // Steps count from the turn last asked for, so that none is lost while an answer is on its way.
  function step(link) {
    const { picks, picked, base } = link.closest("[data-picks]").dataset;
    const keys = picks.split(" ");
    const key = keys[keys.indexOf(picked) + Number(link.dataset.step)];
    if (key) follow(link, `${base}&turn=${key}`);
  }

  // A link with data-sets changes the parameters that it names, and keeps the others as they are by now.
  function carryOver(link) {
    const [own, url] = [new URL(link.href), new URL(location)];
    for (const name of link.dataset.sets.split(" ")) {
      url.searchParams.delete(name);
      if (own.searchParams.has(name)) url.searchParams.set(name, own.searchParams.get(name));
    }
    link.href = url;
  }

  document.addEventListener("click", (event) => {
    const link = event.target.closest("a");
    if (link?.matches("[href][data-sets]")) carryOver(link);
    if (!link?.matches("[data-picks] :is([data-pick], [data-step])")) return;
    if (event.ctrlKey || event.metaKey || event.shiftKey) return;
    event.preventDefault();
    if (link.dataset.step) step(link);
    else follow(link, link.href);
  });

  document.addEventListener("toggle", ({ target }) => {
    if (!target.matches("[data-remembers] [data-table]") || !target.isConnected) return;
    remember((query) => {
      query.delete("open", target.dataset.table);
      if (target.open) query.append("open", target.dataset.table);
    });
  }, true);

  document.addEventListener("input", ({ target }) => {
    if (!target.matches(".sliders input")) return;
    const shown = target.valueAsNumber.toLocaleString(document.documentElement.lang, { minimumFractionDigits: 2 });
    target.closest("label").querySelector("output").value = shown;
    remember((query) => query.set(target.name, target.value));
  }, true);

  document.addEventListener("htmx:configRequest", ({ detail }) => {
    if (detail.elt.matches(".sliders")) detail.path = location.href;
  });
})();
