// Sentry wraps fetch and XHR on top of the hook. It reports to the page's own server only.

import { browserTracingIntegration, captureMessage, flush, init } from "@sentry/browser";
import { offer } from "../probes.js";

init({
  dsn: `http://key@${location.host}/1`,
  integrations: [browserTracingIntegration()],
  tracesSampleRate: 1,
  // How often the beacon's probe polls is a matter of timing.
  beforeBreadcrumb: (crumb) => (crumb.data?.url?.startsWith("/arrived") ? null : crumb),
});

offer({
  flushed() {
    captureMessage("Probed");
    return flush();
  },
});
