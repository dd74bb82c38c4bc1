// Each button holds the viewer's whole page for one game.

const replay = document.getElementById("replay");
const buttons = [...document.querySelectorAll("button[data-page]")];

function watch(chosen) {
  for (const button of buttons) button.classList.toggle("primary", button === chosen);
  replay.hidden = false;
  document.getElementById("caption").textContent = chosen.dataset.caption;
  replay.querySelector("iframe").srcdoc = chosen.dataset.page;
}

for (const button of buttons) {
  button.addEventListener("click", () => {
    watch(button);
    replay.scrollIntoView();
  });
}
if (buttons.length) watch(buttons[0]);
