const reference = document.getElementById("reference");
Reflect.get(
  window,
  "SwaggerUIBundle",
)({
  domNode: reference,
  url: reference?.dataset.document,
  deepLinking: true,
  validatorUrl: null,
});
