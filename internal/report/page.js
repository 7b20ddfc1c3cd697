for (const button of document.querySelectorAll("button.copy")) {
  button.addEventListener("click", async () => {
    const code = button.closest(".command, .case").querySelector("code");
    getSelection().selectAllChildren(code);
    await navigator.clipboard.writeText(code.textContent);
    button.textContent = "Copied";
    setTimeout(() => { button.textContent = "Copy"; }, 1500);
  });
}

document.getElementById("filter")?.addEventListener("input", (event) => {
  const words = event.target.value.toLowerCase().split(" ");
  for (const row of document.querySelectorAll("tr[data-finding]")) {
    const article = document.getElementById(row.dataset.finding);
    const text = article.textContent.toLowerCase();
    row.hidden = article.hidden = !words.every((word) => text.includes(word));
  }
  document.getElementById("no-match").hidden = document.querySelector("article:not([hidden])") !== null;
});
