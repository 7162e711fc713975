// Prints the listings of the servers that the models learn from, for `xtask train --servers`.

import { list, SERVERS } from "./listing.js";

const listings = {};
for (const server of SERVERS.filter((it) => it.isLearned))
  listings[server.package] = await list(server);
console.log(JSON.stringify(listings));
