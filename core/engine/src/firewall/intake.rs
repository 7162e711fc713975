//! Takes in a page's traffic, and delivers or holds it.

use super::Firewall;
use super::direct::Fate;
use super::hold::Hold;
use super::io::{Delivery, Effect, Form, Place, Shelf, Traffic};
use super::tab::Tab;
use super::visit::{PATIENCE, Visit};
use crate::Millis;
use crate::policy::Mode;
use crate::rules::uninspected::{ENGINE_FAULT, MISSED, SYNCHRONOUS};

/// A tab cannot queue more questions than this. Further ones take their default at once.
const MAX_HOLDS: usize = 100;

impl Firewall {
    /// Judges a piece of traffic. `text` is `None` if it was too large to hand over.
    ///
    /// Exactly one [`Effect::Deliver`] follows for `ticket`: now, or after an [`Effect::Hold`].
    pub fn inspect(
        &mut self,
        place: &Place,
        ticket: &str,
        traffic: &Traffic,
        text: Option<&str>,
        now: Millis,
    ) -> Vec<Effect> {
        let deliver = |delivery| Effect::Deliver { ticket: ticket.to_owned(), delivery };
        let stance = self.stance(place);
        if stance.mode == Mode::Off {
            return vec![deliver(Delivery::Unchanged)];
        }
        let mut tab = self.tabs.remove(place).unwrap_or_else(|| Tab::new(self.key));
        let siblings = self.tabs.iter().filter(|(other, _)| other.is_beside(place));
        let (commons, deadline) = (&mut self.commons, now + PATIENCE);
        let mut visit = Visit {
            tab: &mut tab,
            siblings: siblings.map(|(_, tab)| &tab.chats).collect(),
            commons,
            stance: &stance,
            place,
            ticket,
            now,
            deadline,
            items: Vec::new(),
            has_news: false,
        };
        let fate = visit.take(traffic, text);
        let Visit { items, has_news, deadline, .. } = visit;
        self.tabs.insert(place.clone(), tab);

        let mut effects = Vec::new();
        match fate {
            Fate::Settled(delivery) => effects.push(deliver(delivery)),
            Fate::Judged { body, server, cancelled } => {
                // The held call is dropped before its cancellation goes on to the server.
                if !cancelled.is_empty() {
                    effects = self.cancel(place, &server, &cancelled);
                }
                let hold = Hold { ticket: ticket.to_owned(), body, items };
                if hold.is_waiting() {
                    effects.push(Effect::Hold {
                        ticket: ticket.to_owned(),
                        fallback: hold.delivery(),
                        deadline,
                    });
                    effects.push(Effect::ShowQuestions);
                    self.holds.push(hold);
                    if self.holds.iter().filter(|hold| hold.is_in(place)).count() > MAX_HOLDS {
                        effects.extend(self.give_up(ticket));
                    }
                } else {
                    effects.push(deliver(hold.delivery()));
                }
            }
        }
        effects.extend(self.publish(place, has_news));
        effects.extend(
            self.commons.pins.take_changed().then_some(Effect::Save { shelf: Shelf::Pins }),
        );
        effects.extend(
            self.commons.ledger.take_changed().then_some(Effect::Save { shelf: Shelf::Ledger }),
        );
        effects
    }
}

impl Visit<'_> {
    fn take(&mut self, traffic: &Traffic, text: Option<&str>) -> Fate {
        if traffic.client.is_some() && traffic.form != Form::Fault {
            return self.watch(traffic, text);
        }
        self.tab.has_changed = true;
        match traffic.form {
            Form::App => return self.app(text),
            Form::Failed => self.failed(traffic),
            Form::SignOut => {
                let site = self.place.account_scope();
                self.commons.ledger.sign_out(&site);
                self.commons.reuse.drop_site(&self.commons.ledger, &site);
            }
            Form::Synchronous => self.unread(traffic, &SYNCHRONOUS),
            Form::Missed => self.unread(traffic, &MISSED),
            Form::Fault => self.unread(traffic, &ENGINE_FAULT),
            _ => {
                self.tab.uses_tools = true;
                return self.mcp(traffic, text);
            }
        }
        Fate::Settled(Delivery::Unchanged)
    }
}
