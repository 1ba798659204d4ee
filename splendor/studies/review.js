const byId = (id) => document.getElementById(id);
const steps = [...document.querySelectorAll(".step")];
const rows = [...document.querySelectorAll("#decisions tbody tr")];
const turning = steps.flatMap((step, at) => (step.classList.contains("turning") ? [at] : []));
const last = steps.length - 1;
let current = 0;

function show(wanted) {
  current = Math.max(0, Math.min(last, wanted));
  steps.forEach((step, at) => (step.hidden = at !== current));
  rows.forEach((row, at) => row.classList.toggle("current", at === current));
  byId("slider").value = current;
  byId("cursor").setAttribute("d", `M${current} 0V100`);
  byId("first").disabled = byId("previous").disabled = current === 0;
  byId("last").disabled = byId("next").disabled = current === last;
}

function visit(wanted) {
  show(wanted);
  byId("chart").scrollIntoView();
}

function followAddress() {
  const found = location.hash.match(/^#decision-(\d+)$/);
  if (found) visit(Number(found[1]));
}

byId("first").onclick = () => show(0);
byId("previous").onclick = () => show(current - 1);
byId("next").onclick = () => show(current + 1);
byId("last").onclick = () => show(last);
byId("turning").onclick = () => show(turning.find((at) => at > current) ?? turning[0]);
byId("slider").oninput = (event) => show(Number(event.target.value));
byId("chart").onclick = (event) => {
  const box = byId("chart").getBoundingClientRect();
  show(Math.round(((event.clientX - box.left) / box.width) * last));
};
rows.forEach((row, at) => (row.onclick = () => visit(at)));
for (const link of document.querySelectorAll("#turning-points a")) {
  link.onclick = () => setTimeout(followAddress); // the address may not change
}
document.onkeydown = (event) => {
  const change = { ArrowLeft: -1, ArrowRight: 1 }[event.key];
  const isPlain = !(event.altKey || event.ctrlKey || event.metaKey);
  if (change && isPlain && event.target !== byId("slider")) show(current + change);
};
window.onhashchange = followAddress;
byId("controls").hidden = false;
show(0);
followAddress();
