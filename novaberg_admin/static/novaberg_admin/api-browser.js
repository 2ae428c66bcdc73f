// Swagger UI, calling the API as whoever is signed in.
(() => {
  const root = document.getElementById("api");
  document.documentElement.classList.toggle("dark-mode", matchMedia("(prefers-color-scheme: dark)").matches);

  // Without its dialog for credentials, which the session makes needless.
  const layout = ({ React: { createElement }, getComponent }) => ({
    components: {
      Calls: ({ specSelectors }) =>
        specSelectors.loadingStatus() === "success" &&
        createElement("main", { className: "swagger-ui" }, createElement("div", { className: "wrapper" }, createElement(getComponent("operations", true)))),
    },
  });

  SwaggerUIBundle({
    domNode: root,
    url: root.dataset.schema,
    plugins: [layout],
    layout: "Calls",
    syntaxHighlight: false,
    requestInterceptor(request) {
      request.headers["X-CSRFToken"] = root.dataset.csrf;
      return request;
    },
  });
})();
