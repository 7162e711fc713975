//! The engine for the extension's background worker.
//!
//! This crate adds what the engine lacks on purpose: a clock, randomness and a console. Values
//! cross as plain objects, typed by the declarations that `xtask` generates from the engine.

use js_sys::{Date, Function, JSON, Object, Reflect};
use serde::Serialize;
use serde::de::DeserializeOwned;
use trifence_engine::{Cause, ChangeError, Effect, Firewall, Millis, PolicyProblem};
use wasm_bindgen::prelude::*;
use web_sys::{Crypto, console};

/// Quicker and smaller than the standard allocator.
#[cfg(target_family = "wasm")]
#[global_allocator]
static ALLOCATOR: talc::wasm::WasmDynamicTalc = talc::wasm::new_wasm_dynamic_allocator();

#[wasm_bindgen(typescript_custom_section)]
const TYPES: &str = r#"
import type { Administration, CallRule, Case, Change, Command, ConnectorLabel, DomainRisk, Effect, GeneralChange, ImportPreview, Inventory, LogEntry, Preferences, Question, QuestionDetails, ReplyAddress, Response, RuleChange, RulePreview, SelfTest, StoreKey, TabKey, TabStatus, Traffic } from "./types.ts";
"#;

#[wasm_bindgen]
extern "C" {
    /// A `TabKey`.
    #[wasm_bindgen(typescript_type = "TabKey")]
    pub type JsTabKey;
    /// A list of `Effect`s.
    #[wasm_bindgen(typescript_type = "Effect[]")]
    pub type Effects;
}

type Result<T> = std::result::Result<T, JsValue>;

/// [`Firewall`], whose documentation describes each method. A method throws if an argument is
/// not of its declared type.
#[wasm_bindgen]
pub struct Engine {
    firewall: Firewall,
}

#[wasm_bindgen]
#[expect(missing_docs, clippy::missing_errors_doc, reason = "documented on the type")]
#[expect(clippy::needless_pass_by_value, reason = "wasm-bindgen cannot lend an option or a list")]
impl Engine {
    /// Starts with the default settings and no pins.
    #[wasm_bindgen(constructor)]
    pub fn new() -> Result<Self> {
        // A panic's own message may quote the traffic, so only its place is logged.
        std::panic::set_hook(Box::new(|panic| {
            let place = panic.location().map(ToString::to_string).unwrap_or_default();
            console::error_1(&format!("The Trifence engine failed at {place}").into());
        }));
        Ok(Self { firewall: Firewall::new(random_key()?) })
    }

    /// Throws, with a `Cause`, if `json` cannot be opened.
    pub fn load(
        &mut self,
        #[wasm_bindgen(unchecked_param_type = "StoreKey")] key: &JsValue,
        json: &str,
    ) -> Result<()> {
        self.firewall.load(from_js(key)?, json).map_err(|error| refusal(&error))
    }

    pub fn save(
        &self,
        #[wasm_bindgen(unchecked_param_type = "StoreKey")] key: &JsValue,
    ) -> Result<String> {
        Ok(self.firewall.save(from_js(key)?))
    }

    /// `on_verdict` gets the verdict on this traffic, if there is one at once. The engine is still
    /// at work then, and must not be called. Without it, the verdict is among the effects.
    pub fn inspect(
        &mut self,
        tab: &JsTabKey,
        ticket: &str,
        #[wasm_bindgen(unchecked_param_type = "Traffic")] traffic: &JsValue,
        text: Option<String>,
        #[wasm_bindgen(unchecked_optional_param_type = "(verdict: Effect) => void")]
        on_verdict: Option<Function>,
    ) -> Result<Effects> {
        let (tab, traffic, mut effects) = (from_js(tab)?, from_js(traffic)?, Vec::new());
        let mut carry_out = |effect: Effect| {
            let listener = on_verdict.as_ref().filter(|_| matches!(effect, Effect::Deliver { .. }));
            if listener.is_none_or(|it| {
                to_js(&effect).and_then(|verdict| it.call1(&JsValue::NULL, &verdict)).is_err()
            }) {
                effects.push(effect);
            }
        };
        self.firewall.inspect_with(
            &tab,
            ticket,
            (&traffic, text.as_deref()),
            now(),
            &mut carry_out,
        );
        to_js(&effects)
    }

    #[wasm_bindgen(js_name = inspectAddress)]
    pub fn inspect_address(
        &mut self,
        tab: &JsTabKey,
        ticket: &str,
        #[wasm_bindgen(unchecked_param_type = "ReplyAddress")] address: &JsValue,
    ) -> Result<Effects> {
        to_js(&self.firewall.inspect_address(&from_js(tab)?, ticket, from_js(address)?, now()))
    }

    #[wasm_bindgen(js_name = hasAgent)]
    pub fn has_agent(&self, tab: &JsTabKey) -> Result<bool> {
        Ok(self.firewall.has_agent(&from_js(tab)?))
    }

    #[wasm_bindgen(js_name = sitesWithWithheldImages, unchecked_return_type = "string[]")]
    pub fn sites_with_withheld_images(&self) -> Result<JsValue> {
        to_js(&self.firewall.sites_with_withheld_images())
    }

    pub fn respond(
        &mut self,
        ids: Vec<String>,
        #[wasm_bindgen(unchecked_param_type = "Response")] response: &JsValue,
    ) -> Result<Effects> {
        let ids: Vec<_> = ids.iter().map(String::as_str).collect();
        to_js(&self.firewall.respond(&ids, from_js(response)?, now()))
    }

    pub fn expire(&mut self) -> Result<Effects> {
        to_js(&self.firewall.expire(now()))
    }

    pub fn abandon(&mut self, ticket: &str) -> Result<Effects> {
        to_js(&self.firewall.abandon(ticket))
    }

    #[wasm_bindgen(js_name = dismissQuestions)]
    pub fn dismiss_questions(&mut self) -> Result<Effects> {
        to_js(&self.firewall.dismiss_questions())
    }

    pub fn command(
        &mut self,
        tab: &JsTabKey,
        #[wasm_bindgen(unchecked_param_type = "Command")] command: &JsValue,
    ) -> Result<Effects> {
        to_js(&self.firewall.command(&from_js(tab)?, from_js(command)?, now()))
    }

    /// Throws, with a `Cause`, if the edit is refused.
    #[wasm_bindgen(js_name = changeGeneral)]
    pub fn change_general(
        &mut self,
        #[wasm_bindgen(unchecked_param_type = "GeneralChange")] change: &JsValue,
    ) -> Result<Effects> {
        to_js(&self.firewall.change_general(from_js(change)?).map_err(|error| refusal(&error))?)
    }

    /// Throws, with a `Cause`, if the edit is refused.
    #[wasm_bindgen(js_name = changeRules)]
    pub fn change_rules(
        &mut self,
        #[wasm_bindgen(unchecked_param_type = "RuleChange")] change: &JsValue,
    ) -> Result<Effects> {
        to_js(&self.firewall.change_rules(from_js(change)?).map_err(mistake)?)
    }

    /// Throws, with a `Cause`, if it is no valid rule.
    #[wasm_bindgen(js_name = previewRule, unchecked_return_type = "RulePreview")]
    pub fn preview_rule(
        #[wasm_bindgen(unchecked_param_type = "CallRule")] rule: &JsValue,
        #[wasm_bindgen(unchecked_param_type = "LogEntry[]")] log: &JsValue,
    ) -> Result<JsValue> {
        to_js(&Firewall::preview_rule(from_js(rule)?, &from_js::<Vec<_>>(log)?).map_err(mistake)?)
    }

    #[wasm_bindgen(unchecked_return_type = "Administration")]
    pub fn administration(&self) -> Result<JsValue> {
        to_js(&self.firewall.administration())
    }

    #[wasm_bindgen(js_name = collectorUrl)]
    pub fn collector_url(&self) -> Option<String> {
        self.firewall.collector_url().map(str::to_owned)
    }

    #[wasm_bindgen(js_name = takeCollected, unchecked_return_type = "LogEntry[]")]
    pub fn take_collected(&mut self) -> Result<JsValue> {
        to_js(&self.firewall.take_collected())
    }

    /// Throws, with a `Cause`, if the file would be refused.
    #[wasm_bindgen(js_name = previewImport, unchecked_return_type = "ImportPreview")]
    pub fn preview_import(&self, bytes: &[u8]) -> Result<JsValue> {
        to_js(&self.firewall.preview_import(bytes).map_err(|error| refusal(&error))?)
    }

    #[wasm_bindgen(js_name = riskyDomains, unchecked_return_type = "Record<string, DomainRisk>")]
    pub fn risky_domains(&self) -> Result<JsValue> {
        to_js(&self.firewall.risky_domains())
    }

    pub fn acknowledge(&mut self, server: &str, tools: Vec<String>) -> Result<Effects> {
        to_js(&self.firewall.acknowledge(server, &tools))
    }

    #[wasm_bindgen(js_name = noteReload)]
    pub fn note_reload(&mut self, tab: &JsTabKey) -> Result<Effects> {
        to_js(&self.firewall.note_reload(&from_js(tab)?))
    }

    #[wasm_bindgen(js_name = falseAlarm, unchecked_return_type = "Case | null")]
    pub fn false_alarm(&self, tab: &JsTabKey, report: &str) -> Result<JsValue> {
        to_js(&self.firewall.false_alarm(&from_js(tab)?, report))
    }

    #[wasm_bindgen(unchecked_return_type = "Preferences")]
    pub fn preferences(&self) -> Result<JsValue> {
        to_js(&self.firewall.preferences())
    }

    #[wasm_bindgen(unchecked_return_type = "Inventory")]
    pub fn inventory(&self, tab: &JsTabKey) -> Result<JsValue> {
        to_js(&self.firewall.inventory(&from_js(tab)?))
    }

    #[wasm_bindgen(js_name = startSelfTest)]
    pub fn start_self_test(&mut self, tab: &JsTabKey) -> Result<Effects> {
        to_js(&self.firewall.start_self_test(&from_js(tab)?))
    }

    #[wasm_bindgen(js_name = endSelfTest)]
    pub fn end_self_test(&mut self, tab: &JsTabKey) -> Result<Effects> {
        to_js(&self.firewall.end_self_test(&from_js(tab)?))
    }

    #[wasm_bindgen(js_name = selfTest, unchecked_return_type = "SelfTest")]
    pub fn self_test(&self, tab: &JsTabKey) -> Result<JsValue> {
        to_js(&self.firewall.self_test(&from_js(tab)?))
    }

    #[wasm_bindgen(js_name = connectorLabels, unchecked_return_type = "Record<string, ConnectorLabel>")]
    pub fn connector_labels(&self, others: Vec<String>) -> Result<JsValue> {
        to_js(&self.firewall.connector_labels_with(&others))
    }

    pub fn change(
        &mut self,
        site: &str,
        #[wasm_bindgen(unchecked_param_type = "Change")] change: &JsValue,
    ) -> Result<Effects> {
        to_js(&self.firewall.change(site, from_js(change)?))
    }

    #[wasm_bindgen(js_name = closeTab)]
    pub fn close_tab(&mut self, tab: i32) -> Result<Effects> {
        to_js(&self.firewall.close_tab(tab))
    }

    #[wasm_bindgen(unchecked_return_type = "Question[]")]
    pub fn questions(&self) -> Result<JsValue> {
        to_js(&self.firewall.questions())
    }

    #[wasm_bindgen(js_name = questionDetails, unchecked_return_type = "QuestionDetails | null")]
    pub fn question_details(&self, id: &str) -> Result<JsValue> {
        to_js(&self.firewall.question_details(id))
    }

    #[wasm_bindgen(js_name = waitingEntries, unchecked_return_type = "string[]")]
    pub fn waiting_entries(&self) -> Result<JsValue> {
        to_js(&self.firewall.waiting_entries())
    }

    #[wasm_bindgen(js_name = nextDeadline)]
    #[expect(clippy::cast_precision_loss, reason = "a time fits a number exactly")]
    pub fn next_deadline(&self) -> Option<f64> {
        self.firewall.next_deadline().map(|at| at as f64)
    }

    #[wasm_bindgen(unchecked_return_type = "TabStatus")]
    pub fn overview(&self, tab: &JsTabKey) -> Result<JsValue> {
        to_js(&self.firewall.status(&from_js(tab)?))
    }

    #[wasm_bindgen(js_name = saveSession, unchecked_return_type = "Record<string, string> | undefined")]
    pub fn save_session(&mut self, tab: &JsTabKey, only_changed: bool) -> Result<JsValue> {
        let Some(parts) = self.firewall.save_session_parts(&from_js(tab)?, only_changed) else {
            return Ok(JsValue::UNDEFINED);
        };
        let object = Object::new();
        for (name, json) in parts {
            Reflect::set(&object, &name.into(), &json.into())?;
        }
        Ok(object.into())
    }

    #[wasm_bindgen(js_name = reportLostSession)]
    pub fn report_lost_session(&mut self, tab: &JsTabKey) -> Result<Effects> {
        to_js(&self.firewall.report_lost_session(&from_js(tab)?, now()))
    }

    #[wasm_bindgen(js_name = restoreSession)]
    pub fn restore_session(&mut self, tab: &JsTabKey, saved: &str) -> Result<Effects> {
        to_js(&self.firewall.restore_session(&from_js(tab)?, saved).map_err(JsError::from)?)
    }
}

#[expect(clippy::cast_possible_truncation, clippy::cast_sign_loss, reason = "whole milliseconds")]
fn now() -> Millis {
    Date::now() as Millis
}

/// Asks the global object, which is a worker's in Chromium and a window in Firefox.
fn random_key() -> Result<[u8; 16]> {
    let crypto: Crypto = Reflect::get(&js_sys::global(), &"crypto".into())?.unchecked_into();
    let mut key = [0; 16];
    crypto.get_random_values_with_u8_array(&mut key)?;
    Ok(key)
}

fn refusal(error: &ChangeError) -> JsValue {
    thrown(&error.to_string(), &error.reason())
}

fn mistake(problem: PolicyProblem) -> JsValue {
    thrown(&problem.to_string(), &Cause::BadRule(problem))
}

fn thrown(message: &str, cause: &Cause) -> JsValue {
    let thrown = js_sys::Error::new(message);
    thrown.set_cause(&to_js(cause).unwrap_or_default());
    thrown.into()
}

fn from_js<T: DeserializeOwned>(value: &JsValue) -> Result<T> {
    let json = JSON::stringify(value)?.as_string().unwrap_or_default();
    Ok(serde_json::from_str(&json).map_err(JsError::from)?)
}

fn to_js<T: JsCast>(value: &impl Serialize) -> Result<T> {
    Ok(JSON::parse(&serde_json::to_string(value).map_err(JsError::from)?)?.unchecked_into())
}
