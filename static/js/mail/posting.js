// A write that refreshes nothing, since it changes nothing that another page shows.
import { csrfToken } from "../requests.js";

export async function post(url, fields) {
  const body = new URLSearchParams({ ...fields, csrfmiddlewaretoken: csrfToken() ?? "" });
  const headers = { "Nexus-User": document.body.dataset.user };
  const response = await fetch(url, { method: "POST", body, headers, keepalive: true, redirect: "error" });
  if (!response.ok) throw new Error(`HTTP ${response.status}`);
  return response;
}
