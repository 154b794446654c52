SwaggerUIBundle({
  url: "/openapi.json",
  dom_id: "#docs",
  validatorUrl: null,
  requestInterceptor(request) {
    request.headers["X-CSRF-Token"] = document.body.dataset.csrf;
    return request;
  },
});
