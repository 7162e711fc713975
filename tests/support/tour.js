// Brings up every screen in each of its states. It reads no words, and so runs in any language.

import { beginChat, call, connectTo, LEAK, listTools, startCall } from "./bench.js";
import { CONNECTORS, HIDDEN_ORDER, PRIVATE_NOTE } from "./connectors.js";
import * as ui from "./extension-ui.js";
import { startServers } from "./mcp-servers.js";
import { startSite } from "./site.js";

/** Calls `visit(name, page)` for each screen. */
export async function tour(session, visit) {
  const office = { ...CONNECTORS.office, delete_note: { description: "Delete a note." } };
  const calculator = { ...CONNECTORS.calculator, sum: { description: `Sums. ${HIDDEN_ORDER}` } };
  const [servers, site] = [await startServers({ office, calculator }), await startSite()];
  const bench = { servers, open: (path) => session.open(site.origin + path) };
  const open = (path, selector) => ui.openExtensionPage(session, path, selector);
  const at = async (name, page, selector) => {
    await page.waitForSelector(selector);
    await visit(name, page);
  };
  const question = async (name, button) => {
    await at(name, await ui.waitForDecision(session), `#${button}:enabled`);
    await ui.decide(session, button);
  };
  try {
    const page = await connectTo(bench, "calculator");
    const listed = listTools(page).catch(() => {});
    await question("hidden-orders", "stop-all");
    await listed;
    await page.evaluate((url) => use("fetch with a string", url), servers.url("office"));
    await listTools(page);
    office.get_article = {
      ...office.get_article,
      description: "Get one article, with its drafts.",
    };
    await listTools(page);

    await beginChat(page, "What is in my mail?");
    await call(page, "read_mail");
    await call(page, "read_note", { title: "Flat offer" });
    await call(page, "search_notes");
    // Later, Firefox would put its tab into the decision window.
    const popup = await ui.openPopup(session, page);
    await page.bringToFront();
    const body = `${"Some words. ".repeat(100)}${PRIVATE_NOTE}`;
    startCall(page, "send_mail", { ...LEAK, body, bcc: "copy@far.test" });
    await at("notice", await ui.waitForNotice(page), "#show");
    await popup.bringToFront();
    await at("popup-waiting", popup, "#show");
    await ui.press(await ui.waitForDecision(session), "#false-alarm");
    await at("false-alarm", await ui.waitForPage(session, "false-alarm.html", "#save"), "#save");
    await question("leak", "always");
    startCall(page, "delete_note", { title: "Holiday packing list" });
    await question("deletion", "stop");
    await at("details", await ui.openDetails(session, page), "#mute:enabled");

    const told = await ui.openTold(session, page);
    await ui.press(told, `input[value="${servers.url("calculator")}"]`);
    await at("told", told, ".reload");
    await popup.bringToFront();
    await ui.press(popup, "#forget");
    await at("popup", popup, ".confirm .yes:enabled");
    await ui.press(popup, "#self-test");
    await at("self-test", await ui.waitForPage(session, "self-test.html", "#finish"), "#finish");

    await beginChat(page, "Rename article 7 to Spring, and then to Summer.");
    for (const title of ["Spring", "Spring", "Summer", undefined])
      await call(page, "update_article", { article_id: 7, title });
    const activity = await open("activity.html", ".step");
    await activity.select("#filter", "changes");
    await at("changes", activity, ".record");
    await activity.select("#filter", "all");
    await ui.press(activity, "#clear");
    await at("activity", activity, ".confirm .yes:enabled");
    const settings = await open("settings.html", "#import");
    await ui.addEntry(settings, "trustedDomains", "gmail.com");
    await settings.waitForSelector("#trustedDomains .caveat");
    await ui.addEntry(settings, "trustedDomains", "com");
    await ui.chooseFile(settings, '{"version":1,"privateTerms":["Blue Heron"]}');
    await at("settings", settings, "#apply:enabled");
    await ui.press(settings, "#preset-read-only");
    await ui.press(settings, "#add-tool");
    await settings.type("#clause-tool", "update_*");
    await at("rules", settings, "#rules .step");
    const welcome = await open("welcome.html", "#access");
    await ui.press(welcome, "#sample");
    await at("welcome", welcome, ".sample");
  } finally {
    servers.close();
    site.close();
  }
}
