//! Takes in a page's traffic, and delivers or holds it.

use super::effects::{Effect, StoreKey};
use super::hold::Hold;
use super::state::Firewall;
use crate::Millis;
use crate::audit::Outcome;
use crate::engine::Inspection;
use crate::event::{Event, EventKind, Reach, ReplyAddress};
use crate::session::TabKey;
use crate::wire::{Capture, Traffic};

/// A tab cannot queue more questions than this. Further ones take their default at once.
const MAX_HOLDS: usize = 100;

impl Firewall {
    /// Judges a piece of traffic. `text` is `None` if it was too large to hand over.
    ///
    /// Exactly one [`Effect::Deliver`] follows for `ticket`: now, or after an [`Effect::Hold`].
    pub fn inspect(
        &mut self,
        tab: &TabKey,
        ticket: &str,
        traffic: &Traffic,
        text: Option<&str>,
        now: Millis,
    ) -> Vec<Effect> {
        let mut effects = Vec::new();
        self.inspect_with(tab, ticket, (traffic, text), now, &mut |effect| effects.push(effect));
        effects
    }

    /// Like [`Self::inspect`], and hands over each effect as soon as it is known. Taking a result
    /// into memory costs more than judging it, and comes after its verdict.
    pub fn inspect_with(
        &mut self,
        tab: &TabKey,
        ticket: &str,
        (traffic, text): (&Traffic, Option<&str>),
        now: Millis,
        carry_out: &mut dyn FnMut(Effect),
    ) {
        let inspection = self.engine.inspect(tab, Capture::new(traffic, text, now));
        self.conclude(tab, ticket, inspection, now, carry_out);
    }

    /// Judges an image or a link that a chat is about to show. One [`Effect::Deliver`] follows at
    /// once, and says [`Delivery::Unchanged`](crate::Delivery::Unchanged) if it may be requested.
    pub fn inspect_address(
        &mut self,
        tab: &TabKey,
        ticket: &str,
        address: ReplyAddress,
        now: Millis,
    ) -> Vec<Effect> {
        let event = Event::new(&tab.site, Reach::Blocking, EventKind::ReplyAddress(address));
        let inspection = self.engine.process(tab, vec![event], now);
        let mut effects = Vec::new();
        self.conclude(tab, ticket, inspection, now, &mut |effect| effects.push(effect));
        effects
    }

    fn conclude(
        &mut self,
        tab: &TabKey,
        ticket: &str,
        inspection: Inspection,
        now: Millis,
        carry_out: &mut dyn FnMut(Effect),
    ) {
        let mut effects = Vec::new();
        // A held call is dropped before its cancellation goes on to the server.
        for decision in &inspection.decisions {
            if let EventKind::Cancel(call) = &decision.event.kind {
                effects.extend(self.settle(Outcome::Abandoned, |hold, _, held| {
                    hold.tab == *tab && held.event.kind.call() == Some(call)
                }));
            }
        }

        let hold = Hold::new(ticket, tab, inspection, now);
        if let Some(deadline) = hold.questions.first().map(|(_, question)| question.deadline) {
            let (ticket, fallback) = (hold.ticket.clone(), hold.delivery());
            effects.extend([Effect::Hold { ticket, fallback, deadline }, Effect::ShowQuestions]);
            self.holds.push(hold);
        } else {
            effects.drain(..).for_each(&mut *carry_out);
            self.release(hold, carry_out);
        }
        if self.holds.iter().filter(|hold| hold.tab == *tab).count() > MAX_HOLDS {
            effects.extend(self.settle(Outcome::Unanswered, |hold, _, _| hold.ticket == ticket));
        }

        effects.extend(self.publish(tab));
        let (shared, save) = (&mut self.engine.shared, |shelf| Effect::Save { shelf });
        effects.extend(shared.pins.take_changed().then_some(save(StoreKey::Pins)));
        effects.extend(shared.ledger.take_changed().then_some(save(StoreKey::Ledger)));
        effects.into_iter().for_each(carry_out);
    }
}
