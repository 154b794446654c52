// Calls to the API, written as "PATCH tasks/3". A path with no leading slash is the user's own.
const { user, csrf } = document.body.dataset;

export async function call(route, body) {
  const [method, path] = route.split(" ");
  const json = body && !(body instanceof Blob);
  const response = await fetch(path.startsWith("/") ? path : `/users/${encodeURIComponent(user)}/${path}`, {
    method,
    headers: { "X-CSRF-Token": csrf, "Content-Type": json ? "application/json" : "application/octet-stream" },
    body: json ? JSON.stringify(body) : body,
  }).catch(() => null);
  const result = await response?.json().catch(() => null);
  if (!result) throw new Error("Can't reach Kade, so that may not have been saved. Is it running?");
  if (response.ok) return result;
  const advice = { 401: "You have been signed out. Reload to sign in again." }[response.status];
  const way = result.reason === "bucket_full" ? " Finish one or move one out first." : "";
  throw Object.assign(new Error(advice ?? result.error + way), { field: result.field, status: response.status });
}
