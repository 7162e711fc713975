import type { Change, SiteSettings, TabStatus } from "../../generated/types.ts";
import { request } from "../background.ts";
import { connector, explanation, t } from "../text.ts";
import { Entry, ModeChoice, Toggle } from "./controls.tsx";

/** The choices that the popup offers for its site. */
export function SiteChoices({ overview: { place, stance, servers } }: { overview: TabStatus }) {
  const change = (change: Change) => void request("change", { site: place.site, change });
  const { site, locked } = stance;
  const standing = standingChoices(site);
  return (
    <>
      <section>
        <h2>{t("popup_site")}</h2>
        <ModeChoice
          label={t("popup_mode")}
          mode={stance.mode}
          locked={locked.includes("siteRules")}
          onChoose={(mode) => change({ type: "mode", mode })}
        />
        <Toggle
          id="allowlist"
          label={t("popup_allowlist")}
          detail={t("popup_allowlist_detail")}
          checked={stance.allowlisted}
          locked={locked.includes("siteRules")}
          // Taking back the site's own choice leaves no trace of it.
          onToggle={(on) =>
            change({
              type: "allowlist",
              allowlisted: site.treatment.allowlisted === !on ? null : on,
            })
          }
        />
        {servers.length > 0 && (
          <details id="more">
            <summary>{t("popup_more")}</summary>
            <Toggle
              id="strip"
              label={t("popup_strip")}
              detail={t("popup_strip_detail")}
              checked={site.stripPitches}
              onToggle={(strip) => change({ type: "stripPitches", strip })}
            />
            <Toggle
              id="reuse"
              label={t("popup_reuse")}
              detail={t("popup_reuse_detail")}
              checked={site.reuseAnswers}
              onToggle={(reuse) => change({ type: "reuseAnswers", reuse })}
            />
          </details>
        )}
      </section>
      {servers.length > 0 && (
        <section id="servers">
          <h2>{t("popup_servers")}</h2>
          <small>{t("popup_servers_detail")}</small>
          {servers.map((server) => (
            <Toggle
              key={server}
              value={server}
              label={connector(server)}
              checked={site.trustedServers.includes(server)}
              locked={locked.includes("trustedServers")}
              onToggle={(trusted) => change({ type: "trust", server, trusted })}
            />
          ))}
        </section>
      )}
      {standing.length > 0 && (
        <section id="answers">
          <h2>{t("popup_answers")}</h2>
          {stance.mode === "off" && <small class="caveat">{t("popup_answers_off")}</small>}
          <Choices site={place.site} choices={standing} />
        </section>
      )}
    </>
  );
}

/** A choice in words, the server that it is about, and the change that takes it back. */
type Choice = [text: string, server: string | undefined, undo: Change];

export function Choices({ site, choices }: { site: string; choices: Choice[] }) {
  return choices.map(([text, server, change]) => (
    <Entry
      key={JSON.stringify(change)}
      text={text}
      detail={server && connector(server)}
      onRemove={() => request("change", { site, change })}
    />
  ));
}

/** Every choice that the user has made for a site. */
export function allChoices(site: SiteSettings): Choice[] {
  const { mode, allowlisted } = site.treatment;
  const switches: (Choice | false)[] = [
    mode !== null && [t("choice_mode", t(`mode_${mode}`)), undefined, { type: "mode", mode: null }],
    allowlisted !== null && [
      t(allowlisted ? "choice_allowlisted" : "choice_not_allowlisted"),
      undefined,
      { type: "allowlist", allowlisted: null },
    ],
    site.stripPitches && [t("popup_strip"), undefined, { type: "stripPitches", strip: false }],
    site.reuseAnswers && [t("popup_reuse"), undefined, { type: "reuseAnswers", reuse: false }],
  ];
  const trusted = site.trustedServers.map(
    (server): Choice => [t("choice_trusted"), server, { type: "trust", server, trusted: false }],
  );
  return [...switches.filter((choice) => choice !== false), ...trusted, ...standingChoices(site)];
}

function standingChoices({
  grants,
  mutes,
  switchedOff,
  corrections,
  reviews,
}: SiteSettings): Choice[] {
  return [
    ...grants.map(
      (grant): Choice => [
        grant.destination === grant.server
          ? t("choice_grant_any", grant.tool)
          : t("choice_grant", grant.tool, grant.destination),
        grant.server,
        { type: "revoke", grant },
      ],
    ),
    ...mutes.map(
      (mute): Choice => [
        mute.rule === "upsell.*"
          ? t("choice_muted_pitches")
          : t("choice_muted", explanation(mute.rule) || mute.rule),
        mute.server,
        { type: "mute", ...mute, muted: false },
      ],
    ),
    ...switchedOff.map(
      (it): Choice => [
        t("choice_off", it.tool ?? t("choice_all_tools")),
        it.server,
        { type: "switch", ...it, off: false },
      ],
    ),
    ...corrections.map(
      (it): Choice => [
        t("choice_corrected", it.tool),
        it.server,
        { type: "correct", ...it, abilities: null },
      ],
    ),
    ...Object.entries(reviews).map(
      ([digest, { server, tool, allowed }]): Choice => [
        t(allowed ? "choice_let_through" : "choice_removed", tool ?? t("choice_instructions")),
        server,
        { type: "forgetReview", digest },
      ],
    ),
  ];
}
