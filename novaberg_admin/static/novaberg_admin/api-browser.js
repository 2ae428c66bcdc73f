// Swagger UI, calling the API as whoever is signed in.
(() => {
  const main = document.getElementById("api");
  SwaggerUIBundle({
    domNode: main,
    url: main.dataset.schema,
    deepLinking: true,
    defaultModelsExpandDepth: -1,
    syntaxHighlight: false,
    requestInterceptor(request) {
      request.headers["X-CSRFToken"] = main.dataset.csrf;
      return request;
    },
  });
})();
