// For a page whose next script declares names that the browser also has.

import { offer, saveGlobals } from "../probes.js";

saveGlobals();
offer({ types: () => [typeof URL, typeof Request.prototype.clone] });
