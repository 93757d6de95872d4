// The prose discusses each prediction's result, so a handout shows them. Answers stay folded.
addEventListener("beforeprint", () => {
  const folded = document.querySelectorAll("details.result:not([open])");
  const theme = document.body.dataset.theme;
  document.body.dataset.theme = "light";
  for (const result of folded) result.open = true;
  addEventListener("afterprint", () => {
    document.body.dataset.theme = theme;
    for (const result of folded) result.open = false;
  }, {once: true});
});
