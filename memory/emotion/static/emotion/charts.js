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

  async function draw(plot) {
    const isNew = !plot.data;
    await Plotly.react(plot, { ...figureOf(plot), config: { displayModeBar: false, doubleClick: false } });
    if (!isNew) return;
    plot.on("plotly_click", ({ points: [point] }) => point.customdata && follow(plot, point.customdata));
    plot.on("plotly_hover", ({ points: [point] }) => plot.classList.toggle("leads", Boolean(point.customdata)));
    plot.on("plotly_unhover", () => plot.classList.remove("leads"));
    plot.dataset.state = "drawn";
    resized.observe(plot);
  }

  // Within [data-picks], a link or a point replaces only that part of the page.
  function follow(source, url) {
    const part = source.closest("[data-picks]");
    if (!part) return location.assign(url);
    history.replaceState(null, "", url);
    htmx.ajax("GET", url, { source: part, target: part, select: `#${part.id}`, swap: "outerHTML" });
  }

  const resized = new ResizeObserver((entries) => {
    for (const { target } of entries) if (target.checkVisibility()) Plotly.Plots.resize(target);
  });

  const seen = new IntersectionObserver((entries) => {
    for (const { target } of entries.filter((entry) => entry.isIntersecting)) {
      seen.unobserve(target);
      load().then(
        () => target.isConnected && draw(target),
        () => (target.dataset.state = "failed"),
      );
    }
  }, { rootMargin: "1200px" });

  htmx.onLoad((part) => {
    for (const plot of part.querySelectorAll("[data-figure]")) window.Plotly ? draw(plot) : seen.observe(plot);
  });

  document.addEventListener("htmx:beforeCleanupElement", ({ target }) => {
    if (!target.matches?.("[data-state=drawn]")) return;
    resized.unobserve(target);
    Plotly.purge(target);
  });

  dark.addEventListener("change", () => document.querySelectorAll("[data-state=drawn]").forEach(draw));

  document.addEventListener("click", (event) => {
    const link = event.target.closest("[data-picks] a[data-pick]");
    if (!link || event.ctrlKey || event.metaKey || event.shiftKey) return;
    event.preventDefault();
    follow(link, link.href);
  });

  document.addEventListener("input", ({ target }) => {
    if (target.type !== "range") return;
    const shown = target.valueAsNumber.toLocaleString(document.documentElement.lang, { minimumFractionDigits: 2 });
    target.closest("label").querySelector("output").value = shown;
  });
})();
