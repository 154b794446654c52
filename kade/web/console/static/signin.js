// The token goes in a header, which a form on another site cannot send.
const form = document.querySelector("form");

form.addEventListener("submit", async () => {
  const headers = { Authorization: `Bearer ${encodeURIComponent(form.token.value.trim())}` };
  const response = await fetch("/signin", { method: "POST", headers }).catch(() => null);
  if (response?.ok) return location.replace(location.pathname === "/signin" ? "/" : location.pathname + location.search);
  form.querySelector(".error").textContent = response ? "That isn't a token Kade knows." : "Can't reach Kade. Is it running?";
});
