// Calls to the API, written as "PATCH tasks/3". A path with no leading slash is the user's own.
const { user, csrf } = document.body.dataset;

// A write that got no answer may have gone through, so sending it again carries the same mark.
const unanswered = new Map();
const newMark = () => crypto.getRandomValues(new Uint32Array(3)).join("-");

export async function call(route, body) {
  const [method, path] = route.split(" ");
  const json = !(body instanceof Blob || body instanceof FormData);
  const request = json && method !== "GET" ? `${route} ${JSON.stringify(body)}` : null;
  const mark = unanswered.get(request) ?? newMark();
  const response = await fetch(path.startsWith("/") ? path : `/users/${encodeURIComponent(user)}/${path}`, {
    method,
    headers: { "X-CSRF-Token": csrf, "X-Attempt": mark, ...(json && { "Content-Type": "application/json" }) },
    body: json ? JSON.stringify(body) : body,
  }).catch(() => null);
  const result = await response?.json().catch(() => null);
  if (!result) {
    if (request) unanswered.set(request, mark);
    throw new Error("Can't reach Kade, so that may not have been saved. It is safe to try again.");
  }
  unanswered.delete(request);
  if (response.ok) return result;
  const message = response.status === 401 ? "You have been signed out. Reload to sign in again." : result.error;
  throw Object.assign(new Error(message), { field: result.field, status: response.status, options: result.options });
}
