// The service worker. The static address changes with any file's content, which makes browsers update.
const STATIC_URL = "{{ static("") }}";
const STATIC_FILES = [{% for file in files %}"{{ file|urlencode }}",{% endfor %}];
const ROUTES = {
  available: "{{ url_of('offline:available') }}",
  pages: "{{ url_of('offline:pages') }}",
  plan: "{{ url_of('offline:plan') }}",
  share: "{{ url_of(share_route) }}",
  shell: "{{ url_of('offline:shell') }}",
  signIn: "{{ url_of('login') }}",
  signOut: "{{ url_of('logout') }}",
  unreachable: "{{ url_of('offline:unreachable') }}",
};

importScripts(
  "{{ static('js/service-worker/files.js') }}",
  "{{ static('js/service-worker/copies.js') }}",
  "{{ static('js/service-worker/renewing.js') }}",
  "{{ static('js/service-worker/answering.js') }}",
  "{{ static('js/service-worker/lifecycle.js') }}",
  "{{ static('js/service-worker/posting.js') }}",
  "{{ static('js/service-worker/push.js') }}",
);
